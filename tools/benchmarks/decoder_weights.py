"""Search for the decoder's weights on the held-out speakers of a corpus that `cell-host train` has decoded.

    python -m tools.benchmarks.decoder_weights CORPUS_CACHE --profile default

It minimises phoneme errors plus wrong frames, one weight at a time, from the model's own weights.
"""

import argparse
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

import numpy as np

from cell.hearing.ear import Ear, split_logits
from cell.hearing.model import PROFILES
from cell.hearing.viterbi import Decoder, Weights
from cell_host.export.accuracy import frame_accuracy
from cell_host.training.corpus import Corpus

STEPS = {"bonus": 1.0, "onset": 0.5, "duration": 0.5, "bigram": 0.5, "prior": 0.25}
LEAST_GAIN = 0.03  # points; less is chance


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--profile", choices=PROFILES, default="default")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--recordings", type=int, default=100)
    args = parser.parse_args()
    ear = Ear.load(args.profile, args.model)
    samples = list(Corpus.open(args.corpus).held_out_samples(args.recordings, 1000))
    outputs = [split_logits(ear.logits(sample.samples)) for sample in samples]

    @cache
    def cost(weights: Weights) -> float:
        decoder = Decoder(ear.statistics, weights)
        decodings = (decoder.decode(*output) for output in outputs)
        heard = (np.repeat(decoded, np.diff(bounds)) for decoded, bounds in decodings)
        accuracy = frame_accuracy(zip((sample.labels for sample in samples), heard, strict=True))
        print(f"errors {accuracy.errors:.2f}  frames right {accuracy.frames_right:.2f}  {weights}", flush=True)
        return accuracy.errors + 100 - accuracy.frames_right

    best, before = ear.model.weights, None
    while best != before:
        before = best
        for name, size in STEPS.items():
            for step in (size, -size):
                while cost(trial := replace(best, **{name: asdict(best)[name] + step})) < cost(best) - LEAST_GAIN:
                    best = trial
    print("best:", best)


if __name__ == "__main__":
    main()
