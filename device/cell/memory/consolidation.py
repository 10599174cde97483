"""Mutual-information consolidation: which candidates are words. The best explain away the rest."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from cell.hearing.spotting import Indices
from cell.memory.association import Association, spread_out
from cell.memory.av_event import AVPrototype, Note
from cell.memory.candidate import Candidate, best_association, grow, needed_nats
from cell.memory.evidence import Evidence
from cell.memory.lexical_item import LEAST_CONFIDENCE, Doubt, confidence, pooled

Span = tuple[int, int]

UNEXPLAINED_STEPS = 5  # a prototype with less than this outside known words has nothing new to offer
SECOND_NAME_SHARE = 0.5  # of the information of a thing's first name
LEAST_PRECISION = 0.6
LEAST_HEARINGS = 3
SAME_OBJECT = 0.35  # a visual distance


@dataclass(eq=False)
class Verdict:
    candidate: Candidate
    association: Association  # the candidate's own, unless the word was forgotten
    prototypes: list[AVPrototype] = field(default_factory=list)
    note: Note = field(default_factory=Note)
    confidence: float = 0.0
    doubt: Doubt | None = None
    first_name: "Verdict | None" = None  # a better word for the same thing


def overlap(one: Span, other: Span) -> int:
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))


def _same_word(one: Candidate, other: Candidate) -> bool:
    """Whether most hearings of `one` are on the same stretch of sound as a hearing of `other`."""
    shared = sum(
        2 * overlap(span, theirs) >= min(span[1] - span[0], theirs[1] - theirs[0])
        for at, span in one.spans.items()
        if (theirs := other.spans.get(at))
    )
    return 2 * shared >= len(one.spans)


def _candidates(prototypes: Sequence[AVPrototype], evidence: Evidence) -> list[Candidate]:
    """Grow each prototype, most promising first, unless words already found cover it."""
    grown: list[Candidate] = []
    claimed: dict[int, list[Span]] = defaultdict(list)
    for seed in sorted(prototypes, key=lambda each: (-each.promise, each.id)):
        free = np.ones(seed.end, bool)
        for start, end in claimed[evidence.index(seed.serial)]:
            free[start:end] = False
        if free[seed.start :].sum() >= UNEXPLAINED_STEPS and (candidate := grow(seed, evidence)):
            grown.append(candidate)
            if candidate.association.nats >= needed_nats(len(evidence)):
                for at, span in candidate.spans.items():
                    claimed[at].append(span)
    return sorted(grown, key=lambda each: -each.association.nats)


def _distinct(candidates: Sequence[Candidate], prototypes: Sequence[AVPrototype], evidence: Evidence) -> list[Verdict]:
    """One verdict for each word, with the prototypes that are takes of it."""
    verdicts: list[Verdict] = []
    owners: dict[int, Verdict] = {}
    for candidate in candidates:
        same = next((each for each in verdicts if _same_word(candidate, each.candidate)), None)
        if same is None:
            verdicts.append(same := Verdict(candidate, candidate.association))
        owners[candidate.seed.id] = same
    heard_in: dict[int, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        for at in verdict.candidate.spans:
            heard_in[at].append(verdict)
    for prototype in sorted(prototypes, key=lambda each: each.id):
        at, span = evidence.index(prototype.serial), (prototype.start, prototype.end)
        holders = (
            each
            for each in heard_in[at]
            if 2 * overlap(span, theirs := each.candidate.spans[at]) > theirs[1] - theirs[0]
        )
        if owner := owners.get(prototype.id) or next(holders, None):
            owner.prototypes.append(prototype)
    return verdicts


def _same_things(instances: Indices, verdict: Verdict, evidence: Evidence) -> bool:
    """Whether most of these events show an object that `verdict`'s word was said of."""
    instances = spread_out(instances, 24)
    distances = evidence.distances(verdict.candidate.channel, instances)
    to_theirs = distances[:, verdict.candidate.association.instances].min(axis=1)
    distances[np.arange(len(instances)), instances] = np.inf
    to_own = np.median(distances[:, instances].min(axis=1))
    return bool((to_theirs <= np.clip(1.2 * to_own, SAME_OBJECT, 2 * SAME_OBJECT)).mean() >= 0.5)


def _doubt(verdict: Verdict, needed: float) -> Doubt | None:
    found = verdict.association
    hearings = len(found.instances)
    if verdict.confidence < LEAST_CONFIDENCE and verdict.note.praise < 0:
        return "corrected"
    if (found.seen < 0.5).sum() < LEAST_HEARINGS:
        return "no contrast"
    if hearings < LEAST_PRECISION * (found.heard > 0.5).sum():
        return "said of others"
    if hearings < LEAST_HEARINGS or found.nats < needed:
        return "no contrast" if hearings >= LEAST_HEARINGS and 3 * found.seen.sum() > len(found.seen) else "too few"
    if verdict.first_name and found.nats < SECOND_NAME_SHARE * verdict.first_name.association.nats:
        return "outdone"
    return None


def judge(prototypes: Sequence[AVPrototype], evidence: Evidence, notes: Mapping[int, Note]) -> list[Verdict]:
    """A verdict on each distinct candidate, best first."""
    verdicts = _distinct(_candidates(prototypes, evidence), prototypes, evidence)
    first_names: list[Verdict] = []
    for verdict in verdicts:
        candidate = verdict.candidate
        verdict.note = pooled(notes, (each.id for each in verdict.prototypes))
        since = evidence.index(verdict.note.forgotten_after + 1)
        if afresh := [at for at in candidate.spans if at >= since > 0]:
            verdict.association = best_association(candidate.fits, evidence, np.array(afresh), since)
        needed = needed_nats(len(evidence))
        verdict.confidence = confidence((verdict.association.nats / needed) ** 3, verdict.note)
        rivals = (each for each in first_names if each.candidate.channel == candidate.channel)
        verdict.first_name = next(
            (each for each in rivals if _same_things(candidate.association.instances, each, evidence)), None
        )
        verdict.doubt = _doubt(verdict, needed)
        if since and (not afresh or verdict.doubt not in (None, "corrected")):
            verdict.doubt, verdict.association = "forgotten", candidate.association
        # A word that people took away keeps its place, or the talk that it explained would be promoted to a name.
        if verdict.doubt in (None, "forgotten", "corrected") and not verdict.first_name:
            first_names.append(verdict)
    evidence.release()
    return verdicts
