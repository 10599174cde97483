"""How well `cell-host align` agrees with a corpus's own times, and how well it tells wrong transcripts from true."""

import argparse
import time
from pathlib import Path

import numpy as np

from cell.files.sound import read_sound
from cell.hearing.ear import Ear
from cell.hearing.model import shipped_folder
from cell.hearing.phonemes import FRAMES_PER_S, HOP
from cell_host.corpora.aligner import WORST_MISFIT
from cell_host.corpora.dictionary import Dictionary
from cell_host.corpora.forced import force_align
from cell_host.corpora.layouts import read_corpus
from cell_host.training.corpus import PHONEME, WORD_EDGE, choose_held_out, frame_labels

NEAR_FRAMES = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="with text and times; its validation speakers are used")
    parser.add_argument("--label-delay", type=float, default=0.0, help="as for `cell-host train`")
    args = parser.parse_args()
    timed = [(each, each.timing) for each in read_corpus(args.corpus) if each.timing and each.passages]
    held_out = choose_held_out([each.voice for each, _ in timed], [int(timing.frames.sum()) for _, timing in timed])
    chosen = [timed[place] for place in np.flatnonzero(held_out)]
    ear, dictionary = Ear.load("default", shipped_folder()), Dictionary()
    texts = [[dictionary.pronunciations(w) for w in dictionary.words(each.passages[0].text)] for each, _ in chosen]
    same, near, true_misfits, wrong_misfits, spent_s = [], [], [], [], 0.0
    for place, (recording, timing) in enumerate(chosen):
        began_s = time.process_time()
        heard = ear.hear(read_sound(recording.audio))
        found = force_align(heard.posteriors, heard.word_edges, texts[place])
        spent_s += time.process_time() - began_s
        wrong = force_align(heard.posteriors, heard.word_edges, texts[place - 1])
        true_misfits.append(found[1] if found else np.inf)
        wrong_misfits.append(wrong[1] if wrong else np.inf)
        if found:
            frames = len(heard.samples) // HOP
            ours = frame_labels(found[0], frames, 0)
            theirs = frame_labels(timing, frames, round(args.label_delay * FRAMES_PER_S))
            same.append(ours[:, PHONEME] == theirs[:, PHONEME])
            reach = np.convolve(ours[:, WORD_EDGE] == 1, np.ones(2 * NEAR_FRAMES + 1), "same")
            near.append(reach[theirs[:, WORD_EDGE] == 1] > 0)
    print(f"recordings: {len(chosen)}")
    print(f"frames with the corpus's label: {np.concatenate(same).mean():.1%}")
    print(f"word edges within {1000 * NEAR_FRAMES // FRAMES_PER_S} ms: {np.concatenate(near).mean():.1%}")
    for name, misfits in (("true", np.array(true_misfits)), ("wrong", np.array(wrong_misfits))):
        spread = np.percentile(misfits, [0, 5, 50, 95, 100], method="nearest").round(2)
        print(f"{name} transcripts kept: {np.mean(misfits <= WORST_MISFIT):.1%}; misfit at 0/5/50/95/100%: {spread}")
    print(f"times real time: {sum(map(len, same)) / FRAMES_PER_S / spent_s:.0f}")


if __name__ == "__main__":
    main()
