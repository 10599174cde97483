"""From a verdict to a lexical item: its prototype by ear, and its exemplars by eye."""

from collections.abc import Sequence

import numpy as np

from cell.hearing.phonemes import FRAMES_PER_S, INDEX, VOWELS
from cell.hearing.spotting import Indices
from cell.hearing.trace import FULL, Trace
from cell.memory.association import LEAST_FITS, VISUAL_RADII
from cell.memory.consolidation import Verdict
from cell.memory.evidence import Evidence
from cell.memory.lexical_item import Counts, LexicalItem, Stretch, Surface

MOST_EXEMPLARS = 12
KIND_RADIUS = 1.0  # sight's distances are scaled so
EDGE_CHANCES = (0.02, 0.8)
EARLIER_COST, LATER_START_COST, LATER_END_COST = 0.4, 0.12, 0.15
MID_PHONEME_COST = 2.0
BEFORE_VOWEL_COST = 3.0
BP = 1
EDGE_WEIGHT = 0.04
PACE_WEIGHT = 0.1
CLIP_BONUS = 0.2  # a prototype that people can listen to is worth a slightly poorer fit


def _cut(trace: Trace, frame: int, later_cost: float) -> tuple[int, float]:
    """The phoneme boundary near a frame that is likeliest to be a word's edge, and its log odds."""
    options = np.append(trace.bounds, frame)
    steps = np.searchsorted(trace.frames, options)
    chances = np.clip(np.append(trace.word_edges, FULL)[steps] / FULL, *EDGE_CHANCES)
    odds = np.log(chances / (1 - chances)) - np.maximum(
        later_cost * (options - frame), EARLIER_COST * (frame - options)
    )
    vowel_next = np.append(np.isin(trace.decoded, [INDEX[each] for each in VOWELS]), [False, False])
    odds -= BEFORE_VOWEL_COST * vowel_next * (1 - chances / EDGE_CHANCES[1]) ** BP
    odds[-1] -= MID_PHONEME_COST
    return int(options[odds.argmax()]), float(odds.max())


def _snapped(trace: Trace, span: tuple[int, int]) -> tuple[int, int, float]:
    """A span of steps as frames, moved to this utterance's own edges; and how sure the less sure of them is."""
    rough = trace.frame_span(*span)
    (first, opens), (end, closes) = _cut(trace, rough[0], LATER_START_COST), _cut(trace, rough[1], LATER_END_COST)
    return (first, end, min(opens, closes)) if 2 * (end - first) > rough[1] - rough[0] else (*rough, -np.inf)


def _prototype(verdict: Verdict, evidence: Evidence) -> tuple[int, tuple[int, int], int | None]:
    """The clearest hearing: its event's index, its frames, and the AV-prototype whose clip holds it."""
    candidate, options = verdict.candidate, []
    for at in [int(each) for each in verdict.association.instances if each in candidate.spans] or candidate.spans:
        event, span = evidence.events[at], candidate.spans[at]
        first, end, sureness = _snapped(event.trace, span)
        clips = (each for each in verdict.prototypes if each.serial == event.serial)
        clip = next((each.id for each in clips if each.clip and each.clip[0] <= first and end <= each.clip[1]), None)
        merit = (
            candidate.fits[at]
            + EDGE_WEIGHT * sureness
            - PACE_WEIGHT * abs(np.log((span[1] - span[0]) / len(candidate.template)))
            + CLIP_BONUS * (clip is not None)
        )
        options.append((merit, at, (first, end), clip))
    return max(options, key=lambda option: option[0])[1:]


def _exemplars(verdict: Verdict, words: Sequence[Verdict], evidence: Evidence) -> Indices:
    """Varied events that show the meaning, the most typical first, without those where the word strayed."""
    channel, meaning = verdict.association.channel, verdict.first_name or verdict
    kin = [each for each in words if each.association.channel == channel and (each.first_name or each) is meaning]
    own = np.unique(np.concatenate([each.association.instances for each in (verdict, *kin)]))
    rivals = [each for each in words if each.association.channel == channel and each not in kin]
    distances = evidence.distances(channel, own)
    if rivals and len(own) > 3:
        weights = np.exp(-((distances - np.partition(distances, 1, axis=1)[:, 1:2]).clip(0) / 0.1))
        against = np.max([weights[:, each.association.instances].sum(axis=1) for each in rivals], axis=0)
        kept = against <= 1.5 * weights[:, own].sum(axis=1)
        own, distances = (own[kept], distances[kept]) if kept.any() else (own, distances)
    among = distances[:, own]
    chosen = [int(np.median(among, axis=1).argmin())]
    while len(chosen) < min(MOST_EXEMPLARS, len(own)):
        nearest = among[chosen].min(axis=0)
        nearest[chosen] = -1
        chosen.append(int(nearest.argmax()))
    return own[chosen]


def portray(verdicts: Sequence[Verdict], evidence: Evidence) -> list[LexicalItem]:
    words, items = [each for each in verdicts if each.doubt is None], []
    for verdict in verdicts:
        found = verdict.association
        at, (first, end), clip = _prototype(verdict, evidence)
        spoken = evidence.events[at]
        exemplars = [evidence.events[each] for each in _exemplars(verdict, words, evidence)]
        heard, seen = found.heard > 0.5, found.seen > 0.5
        bits_per_nat = 1 / (np.log(2) * len(evidence))
        items.append(
            LexicalItem(
                id=verdict.prototypes[0].id,
                phonemes=spoken.trace.phonemes(first, end),
                channel=found.channel,
                score=round(float(found.nats * bits_per_nat), 4),
                confidence=verdict.confidence,
                speech=Stretch(spoken.label, first / FRAMES_PER_S, end / FRAMES_PER_S),
                sight=exemplars[0].label,
                counts=Counts(*(int((one & other).sum()) for one in (heard, ~heard) for other in (seen, ~seen))),
                surface=Surface(1 - LEAST_FITS[::-1], VISUAL_RADII, found.surface[::-1] * np.float32(bits_per_nat)),
                template=verdict.candidate.template,
                acoustic_radius=1 - found.least_fit,
                exemplars={event.serial: event.view_set for event in exemplars},
                visual_radius=KIND_RADIUS,
                prototypes=tuple(each.id for each in verdict.prototypes),
                clip=clip,
                second_name=verdict.first_name is not None,
                caption=verdict.note.caption,
                doubt=verdict.doubt,
            )
        )
    return sorted(items, key=lambda item: -item.score)
