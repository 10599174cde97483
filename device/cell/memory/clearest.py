"""Choosing the hearing that stands for a word: the one that agrees best with the others, and has clean edges."""

from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from cell.hearing.phonemes import INDEX, VOWELS
from cell.hearing.trace import FULL, Trace
from cell.memory.av_event import AVEvent
from cell.memory.consolidation import Verdict
from cell.memory.evidence import Evidence
from cell.memory.word_form import Span

MOST_TAKES = 14
VOWEL_INDICES = [INDEX[each] for each in VOWELS]

# Moving an edge from where the template put it, in log odds for each frame. Takes stop agreeing before a word
# ends, and start agreeing just before it begins, so an edge moves later more readily than earlier.
EARLIER_COST, LATER_START_COST, LATER_END_COST = 0.4, 0.12, 0.2
MID_PHONEME_COST = 2.0
BEFORE_VOWEL_COST = 3.0  # where no edge is heard: in any language, a consonant goes with the vowel after it
EDGE_CHANCES = (0.02, 0.8)

# What a take gains or loses, on the scale of its fit.
EDGE_WEIGHT = 0.02
PACE_WEIGHT = 0.2
SPELLING_WEIGHT = 0.3
CLIP_BONUS = 0.15  # people want to hear it


@dataclass(frozen=True, eq=False)
class Take:
    event: AVEvent
    first_frame: int
    end_frame: int
    phonemes: tuple[str, ...]
    clip: int | None  # the AV-prototype whose clip holds it
    merit: float


def _cut(trace: Trace, frame: int, later_cost: float) -> tuple[int, float]:
    """The phoneme boundary near a frame that is likeliest to be a word's edge, and its log odds."""
    options = np.append(trace.bounds, frame)
    chances = np.clip(np.append(trace.word_edges, FULL)[np.searchsorted(trace.frames, options)] / FULL, *EDGE_CHANCES)
    odds = np.log(chances / (1 - chances))
    odds -= np.maximum(later_cost * (options - frame), EARLIER_COST * (frame - options))
    odds[:-2] -= BEFORE_VOWEL_COST * np.isin(trace.decoded, VOWEL_INDICES) * (1 - chances[:-2] / EDGE_CHANCES[1])
    odds[-1] -= MID_PHONEME_COST
    return int(options[odds.argmax()]), float(odds.max())


def _snapped(trace: Trace, span: Span) -> tuple[int, int, float]:
    """A span of steps as frames, moved to this utterance's own edges; and how sure the less sure of them is."""
    rough = trace.frame_span(*span)
    (first, opens), (end, closes) = _cut(trace, rough[0], LATER_START_COST), _cut(trace, rough[1], LATER_END_COST)
    return (first, end, min(opens, closes)) if 2 * (end - first) > rough[1] - rough[0] else (*rough, -10.0)


def clearest(verdict: Verdict, evidence: Evidence) -> Take:
    candidate, takes = verdict.candidate, []
    clips = [(each.serial, each.id, each.clip) for each in verdict.prototypes if each.clip]
    recorded = {serial for serial, _, _ in clips}
    places = [at for at in verdict.association.instances.tolist() if at in candidate.spans] or list(candidate.spans)
    places.sort(key=lambda at: -candidate.fits[at] - CLIP_BONUS * (evidence.events[at].serial in recorded))
    for at in places[:MOST_TAKES]:
        event = evidence.events[at]
        first, end, sureness = _snapped(event.trace, candidate.spans[at])
        holders = (each for serial, each, span in clips if serial == event.serial and span[0] <= first < end <= span[1])
        clip = next(holders, None)
        merit = float(candidate.fits[at]) + EDGE_WEIGHT * sureness + CLIP_BONUS * (clip is not None)
        takes.append(Take(event, first, end, event.trace.phonemes(first, end), clip, merit))
    usual_frames = np.median([take.end_frame - take.first_frame for take in takes])
    spellings = [take.phonemes for take in takes]
    agreement = {
        one: np.mean([SequenceMatcher(None, one, other).ratio() for other in spellings]) for one in set(spellings)
    }

    def merit_among_others(take: Take) -> float:
        pace = abs(np.log((take.end_frame - take.first_frame) / usual_frames))
        return float(take.merit + SPELLING_WEIGHT * agreement[take.phonemes] - PACE_WEIGHT * pace)

    return max(takes, key=merit_among_others)
