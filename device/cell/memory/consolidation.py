"""Mutual-information consolidation: which candidates are words. The best explain away the rest."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from cell.hearing.spotting import Indices
from cell.hearing.trace import FULL, vowel_steps
from cell.memory.association import Association, spread_out
from cell.memory.av_event import AVPrototype, Note
from cell.memory.candidate import Candidate, best_association, grow, needed_nats
from cell.memory.evidence import Evidence
from cell.memory.lexical_item import LEAST_CONFIDENCE, Doubt, confidence, pooled
from cell.memory.recurrence import SHORTEST_STEPS

Span = tuple[int, int]

SYLLABLE_STEPS = 5
NO_EDGE = 0.3
ALONE_SHARE = 0.15
WELL_EXPLAINED = 0.12
SECOND_NAME_PRECISION = 0.8
BURST_EVENTS = 8
BREADTH = 1.0
LEAST_WHOLENESS = -2.0
SECOND_NAME_SHARE = 0.3  # of the information of a thing's first name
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
    variant: bool = False  # of a better word, as "doggy" is of "dog"
    first_name: "Verdict | None" = None  # a better word for the same thing


def overlap(one: Span, other: Span) -> int:
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))


def _shared(one: Candidate, other: Candidate) -> set[int]:
    """The events in which the two are heard on the same stretch of sound."""
    return {
        at
        for at, span in one.spans.items()
        if (theirs := other.spans.get(at)) and 2 * overlap(span, theirs) >= min(span[1] - span[0], theirs[1] - theirs[0])
    }


def _edge(evidence: Evidence, at: int, step: int) -> float:
    return float(evidence.events[at].trace.word_edges.take(step, mode="clip")) / FULL


def _unexplained(seed: AVPrototype, claims: Sequence[Span], evidence: Evidence) -> AVPrototype | None:
    """The longest part of a prototype that known words leave over.

    If no word edge parts it from them, it may be the rest of a longer word, and the whole is tried.
    """
    free = np.zeros(seed.end + 2, bool)
    free[seed.start + 1 : seed.end + 1] = True
    for start, end in claims:
        free[start + 1 : end + 1] = False
    runs = np.flatnonzero(np.diff(free)).reshape(-1, 2)
    if not len(runs) or np.diff(runs).max() < SYLLABLE_STEPS:
        return None
    start, end = runs[np.diff(runs).argmax()].tolist()
    if start > seed.start and _edge(evidence, evidence.index(seed.serial), start) < NO_EDGE:
        return seed
    return replace(seed, start=start, end=end) if end - start >= SHORTEST_STEPS else None


def _candidates(prototypes: Sequence[AVPrototype], evidence: Evidence) -> list[Candidate]:
    """Grow each prototype, most promising first, unless words already found cover it."""
    grown: list[Candidate] = []
    claims: dict[int, list[Span]] = defaultdict(list)
    for prototype in sorted(prototypes, key=lambda each: (-each.promise, each.id)):
        seed = _unexplained(prototype, claims[evidence.index(prototype.serial)], evidence)
        if seed and (candidate := grow(seed, evidence)):
            grown.append(candidate)
            found = candidate.association
            if found.nats >= needed_nats(len(evidence)) and found.precision >= LEAST_PRECISION and candidate.wholeness > LEAST_WHOLENESS:
                well = np.median(candidate.fits[found.instances]) - WELL_EXPLAINED
                for at, span in candidate.spans.items():
                    if candidate.fits[at] > well:
                        claims[at].append(span)
    return sorted(grown, key=lambda each: -each.merit)


def _extends(longer: Candidate, shorter: Candidate, evidence: Evidence) -> bool:
    """Whether one is the other with a further vowel, and no word edge between: "doggy" and "dog"."""
    shared = _shared(longer, shorter)
    extra = int(np.median([longer.spans[at][1] - shorter.spans[at][1] for at in shared]))
    vowels = vowel_steps(longer.template[len(longer.template) - extra :])
    edge = np.median([_edge(evidence, at, shorter.spans[at][1]) for at in shared])
    return bool(vowels >= SYLLABLE_STEPS - 1 and edge < NO_EDGE)


def _stands_alone(shorter: Candidate, evidence: Evidence) -> bool:
    ends = [_edge(evidence, at, shorter.spans[at][1]) for at in shorter.association.instances.tolist()]
    return sum(edge > 0.5 for edge in ends) >= max(LEAST_HEARINGS, ALONE_SHARE * len(ends))


def _distinct(candidates: Sequence[Candidate], prototypes: Sequence[AVPrototype], evidence: Evidence) -> list[Verdict]:
    """One verdict for each word, with the prototypes that are takes of it."""
    verdicts: list[Verdict] = []
    owners: dict[int, Verdict] = {}
    for candidate in candidates:
        shared = [_shared(candidate, each.candidate) for each in verdicts]
        verdict = Verdict(candidate, candidate.association)
        if 2 * len(set().union(*shared)) >= len(candidate.spans):
            better = verdicts[int(np.argmax([len(each) for each in shared]))]
            shorter, longer = sorted((candidate, better.candidate), key=lambda each: len(each.template))
            if not better.variant and _extends(longer, shorter, evidence) and _stands_alone(shorter, evidence):
                verdict.variant = better.variant = True
            else:
                verdict = better
        if verdict not in verdicts:
            verdicts.append(verdict)
        owners[candidate.seed.id] = verdict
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


def _named_already(found: Association, first_names: Sequence[Verdict], evidence: Evidence) -> NDArray[np.bool_]:
    """For each name, and each of some instances of a word, whether the name was said of that very object."""
    instances = spread_out(found.instances, 24)
    distances = evidence.distances(found.channel, instances)
    to_theirs = np.array([distances[:, each.candidate.association.instances].min(axis=1) for each in first_names])
    distances[np.arange(len(instances)), instances] = np.inf
    to_own = np.median(distances[:, instances].min(axis=1))
    return np.asarray(to_theirs <= np.clip(1.2 * to_own, SAME_OBJECT, 2 * SAME_OBJECT))


def _doubt(verdict: Verdict, kin: Sequence[Verdict], needed: float) -> Doubt | None:
    found = verdict.association
    hearings = len(found.instances)
    if verdict.confidence < LEAST_CONFIDENCE and verdict.note.praise < 0:
        return "corrected"
    if (found.seen < 0.5).sum() < LEAST_HEARINGS:
        return "no contrast"
    if found.precision < LEAST_PRECISION:
        return "said of others"
    if hearings < LEAST_HEARINGS or found.nats < needed:
        return "no contrast" if hearings >= LEAST_HEARINGS and 3 * found.seen.sum() > len(found.seen) else "too few"
    if first := verdict.first_name:
        theirs = first.candidate.association
        rivals = [each.candidate.association for each in kin if not (each.variant and verdict.variant)]
        together = max(((each.heard[found.instances] > 0.5).mean() for each in rivals), default=0)
        weak = found.nats < SECOND_NAME_SHARE * theirs.nats or _breadth(found) < SECOND_NAME_SHARE * _breadth(theirs)
        if weak or found.precision < SECOND_NAME_PRECISION or together > 0.25:
            return "outdone"
    return None


def _breadth(found: Association) -> int:
    """On how many occasions a word was used. A name comes up whenever its thing does; "door" comes in bursts."""
    return 1 + int((np.diff(found.instances) > BURST_EVENTS).sum())


def judge(prototypes: Sequence[AVPrototype], evidence: Evidence, notes: Mapping[int, Note]) -> list[Verdict]:
    """A verdict on each distinct candidate, best first."""
    verdicts = _distinct(_candidates(prototypes, evidence), prototypes, evidence)
    verdicts.sort(key=lambda each: -each.association.nats * each.association.precision * _breadth(each.association) ** BREADTH)
    standing: list[Verdict] = []
    for verdict in verdicts:
        candidate = verdict.candidate
        verdict.note = pooled(notes, (each.id for each in verdict.prototypes))
        since = evidence.index(verdict.note.forgotten_after + 1)
        if afresh := [at for at in candidate.spans if at >= since > 0]:
            verdict.association = best_association(candidate.fits, evidence, np.array(afresh), since)
        needed = needed_nats(len(evidence))
        verdict.confidence = confidence((verdict.association.nats / needed) ** 3, verdict.note)
        scattered = False
        if names := [each for each in standing if not each.first_name and each.candidate.channel == candidate.channel]:
            named = _named_already(candidate.association, names, evidence)
            if named.any(axis=0).mean() >= 0.6:
                verdict.first_name = names[named.sum(axis=1).argmax()]
                scattered = named.mean(axis=1).max() < 0.75
        kin = [each for each in standing if (each.first_name or each) is verdict.first_name]
        verdict.doubt = _doubt(verdict, kin, needed) or ("said of others" if scattered else None)
        if since and (not afresh or verdict.doubt not in (None, "corrected")):
            verdict.doubt, verdict.association = "forgotten", candidate.association
        # A word that people took away keeps its place, or the talk that it explained would be promoted to a name.
        if verdict.doubt in (None, "forgotten", "corrected"):
            standing.append(verdict)
    evidence.release()
    return verdicts
