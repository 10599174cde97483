"""Choosing the hearing that stands for a word: the one that agrees best with the others, and has clean edges."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from statistics import fmean

import numpy as np

from cell.arrays import Bytes
from cell.hearing.phonemes import SILENCE, VOWELS
from cell.hearing.segments import IS_VOWEL
from cell.hearing.spotting import Tape
from cell.hearing.trace import FULL, Trace
from cell.learning.default.lining_up import FLANK_STEPS, line_up
from cell.learning.default.pronunciation import pronunciation
from cell.memory.av_event import AVEvent, Clip
from cell.memory.word import Prototype, Span

MOST_TAKES = 14
HEARD_EDGE = 0.56  # the mean chance of an edge before a word, where the network knows the language and hears it well
SURE_SOUNDS = 0.7  # of the likeliest phoneme in a step, on average, in the same case
VOWEL_STEPS = 4  # a short one
LEAD_STEPS = 3  # a template may begin this much before its first sound
MOST_SHARED = 0.4  # of a word

# Moving an edge from where the template put it, in log odds for each frame. Takes stop agreeing before a word
# ends, and start agreeing just before it begins, so an edge moves later more readily than earlier.
EARLIER_COST, LATER_START_COST, LATER_END_COST = 0.55, 0.3, 0.2
MID_PHONEME_COST = 2.0
DOUBLE_FRAMES = 12  # a consonant this long may end one word and start the next: "seven now"
BEFORE_VOWEL_COST = 2.0  # where no edge is heard: in any language, a consonant goes with the vowel after it
EDGE_CHANCES = (0.02, 0.8)

# What a take gains or loses, on the scale of its fit.
EDGE_WEIGHT = 0.05
PACE_WEIGHT = 0.2
SPELLING_WEIGHT = 0.3
CLIP_BONUS = 0.15  # people want to hear it


Hearing = tuple[AVEvent, Span, float]  # and how well the template fits there


def _cut(trace: Trace, frame: int, *, ending: bool, earlier_cost: float = EARLIER_COST) -> tuple[int, float]:
    """The place near a frame that is likeliest to be a word's edge, and its log odds."""
    options = np.union1d(trace.bounds, trace.frames)
    chances = trace.edge_chances(np.searchsorted(trace.frames, options)).clip(*EDGE_CHANCES)
    odds = np.log(chances / (1 - chances))
    later_cost = LATER_END_COST if ending else LATER_START_COST
    odds -= np.maximum(later_cost * (options - frame), earlier_cost * (frame - options))
    phonemes = np.searchsorted(trace.bounds, options, side="right") - 1
    vowel = np.pad(IS_VOWEL[trace.decoded], (0, 1))[phonemes]
    double = ending & ~vowel & (np.diff(trace.bounds).take(phonemes, mode="clip") >= DOUBLE_FRAMES)
    opening = options == trace.bounds[phonemes]
    odds -= np.where(opening, BEFORE_VOWEL_COST * vowel * (1 - chances / EDGE_CHANCES[1]), MID_PHONEME_COST * ~double)
    return int(options[odds.argmax()]), float(odds.max())


def _snapped(trace: Trace, span: Span, trimmed: bool) -> tuple[int, int, float]:
    """A span of steps as frames, moved to this utterance's own edges; and how sure the less sure of them is."""
    rough = trace.frame_span(*span)
    first, opens = _cut(trace, rough[0], ending=False, earlier_cost=EARLIER_COST * (2 if trimmed else 1))
    end, closes = _cut(trace, rough[1], ending=True)
    return (first, end, min(opens, closes)) if 2 * (end - first) > rough[1] - rough[0] else (*rough, -10.0)


def _is_foreign(hearings: Sequence[Hearing]) -> bool:
    """Whether the network is unsure of the sounds, and hears no edge before the word."""
    near = np.arange(-2, 3)
    edges = [event.trace.word_edges.take(start + near, mode="clip") for event, (start, _), _ in hearings]
    sounds = np.concatenate([event.trace.sounds for event, _, _ in hearings])
    sureness = sounds[sounds.argmax(axis=1) != SILENCE].max(axis=1).mean()
    return bool(np.mean(edges, axis=0).max() < HEARD_EDGE * FULL and sureness < SURE_SOUNDS * FULL)


def _shared_steps(template: Bytes) -> int:
    """The length of an opening vowel that may be the last word's."""
    vowel = IS_VOWEL[template.argmax(axis=1)]
    ends = np.flatnonzero(np.diff(np.r_[vowel, False].astype(int)) < 0) + 1
    return int(ends[0]) if len(ends) > 1 and vowel[:LEAD_STEPS].any() and ends[0] < MOST_SHARED * len(vowel) else 0


def _take(hearing: Hearing, start: int, end: int, open_ended: bool) -> tuple[Prototype, float]:
    """A hearing cut at about these steps, and the merit of its fit and its edges."""
    event, (heard_from, _), fit = hearing
    trace = event.trace
    if trace.word_edges[heard_from : start + 1].max(initial=0) == FULL:  # after a pause, a vowel is the word's own
        start = heard_from
    if open_ended and IS_VOWEL[trace.sounds[end : end + VOWEL_STEPS].argmax(axis=1)].sum() >= VOWEL_STEPS / 2:
        end += VOWEL_STEPS
    end = min(end, len(trace))
    first, last, sureness = _snapped(trace, (min(max(0, start), end - 1), end), start > heard_from)
    return Prototype(event.serial, first, last, trace.phonemes(first, last)), fit + EDGE_WEIGHT * sureness


@lru_cache(4096)
def _alike(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    return SequenceMatcher(None, one, other).ratio()


def clearest_first(template: Bytes, hearings: Sequence[Hearing], clips: Sequence[Clip]) -> list[Prototype]:
    """The better hearings, each with the phonemes that they all agree on."""
    recorded = {clip.serial for clip in clips}
    hearings = sorted(hearings, key=lambda each: -each[2] - CLIP_BONUS * (each[0].serial in recorded))[:MOST_TAKES]
    # Vowels run together between words. Where no edge is heard, such a vowel goes with the consonant before it.
    foreign = _is_foreign(hearings)
    shared = _shared_steps(template) if foreign else 0
    lined_up = line_up(template[shared:], Tape([event.trace for event, _, _ in hearings]))
    said = pronunciation(lined_up, may_start_earlier=not shared)
    open_ended = foreign and said.phonemes[-1] not in VOWELS
    ends = lined_up.steps[:, [FLANK_STEPS - said.earlier, said.later - FLANK_STEPS - 1]].tolist()
    takes = dict(
        _take(hearing, start, last + 1, open_ended) for hearing, (start, last) in zip(hearings, ends, strict=True)
    )
    usual_frames = np.median([take.end_frame - take.first_frame for take in takes])
    spellings = [take.phonemes for take in takes] + [said.phonemes] * len(takes)
    agreement = {one: fmean(_alike(one, other) for other in spellings) for one in set(spellings)}

    def merit_among_others(take: Prototype) -> float:
        pace = abs(np.log((take.end_frame - take.first_frame) / usual_frames))
        audible = CLIP_BONUS * any(clip.holds(*take.frames) for clip in clips)
        return float(takes[take] + audible + SPELLING_WEIGHT * agreement[take.phonemes] - PACE_WEIGHT * pace)

    return [replace(take, phonemes=said.phonemes) for take in sorted(takes, key=merit_among_others, reverse=True)]
