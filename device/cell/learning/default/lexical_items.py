"""From words' records to lexical items, as the rest of the robot knows them."""

import math
from collections import defaultdict
from statistics import median
from weakref import WeakKeyDictionary

import numpy as np

from cell.hearing.phonemes import FRAMES_PER_S
from cell.learning.default.association import LEAST_FITS, REACHES
from cell.learning.default.settings import Settings
from cell.learning.default.verdicts import Verdict, Verdicts
from cell.memory.av_event import Clip, Note
from cell.memory.lexical_item import LexicalItem, Stretch, Surface
from cell.memory.ltm import LongTermMemory
from cell.memory.word import Meaning, Word

# The mean and deviation of a word's fits in a new sentence, before it is heard. They count as so many hearings.
USUAL_FIT, USUAL_HEARINGS = (0.82, 0.06), 3
DEVIATIONS = 3
GAP_SHARE = 0.75  # new things of a kind are further out than those that taught it
DOUBTFUL_SHARE, LEAST_SPREAD = 0.6, 0.6  # of the way from its own things to the usual other
MOST_REACH = 1.1  # however far the other things are, those not yet shown may be nearer
ASKING_SLACK = 0.06  # a question is mostly about something, so a word gets more benefit of the doubt in one
LOOSE_FIT = 0.78  # a word that needs a closer fit in a lesson needs only this in a question


def _least_asking_fit(meaning: Meaning) -> float:
    """A word that is always heard alike has a short reach, so that a rhyme is not taken for it."""
    mean, deviation = np.average([meaning.usual_fit, USUAL_FIT], axis=0, weights=(meaning.counts.both, USUAL_HEARINGS))
    return float(max(min(meaning.least_fit, LOOSE_FIT) - ASKING_SLACK, mean - DEVIATIONS * deviation))


def _naming_reach(meaning: Meaning, usual_gap: float) -> float:
    """Between its own things and the nearest others. A word with no near neighbours takes the usual word's."""
    own, others = meaning.gap
    return max(own, min(own + GAP_SHARE * (min(others, usual_gap) - own), MOST_REACH))


def _doubtful_reach(meaning: Meaning) -> float:
    """Things of one kind differ, even if those that taught its name did not. Things of one colour need not."""
    own = max(LEAST_SPREAD * (meaning.channel == "shape"), meaning.gap[0])
    return min(own + DOUBTFUL_SHARE * (meaning.apart - own), MOST_REACH)


def _item(word: Word, verdict: Verdict, ltm: LongTermMemory, clips: dict[int, Clip], usual_gap: float) -> LexicalItem:
    meaning, take, spoken_in = word.meaning, word.prototype, ltm.evidence.event(word.prototype.serial)
    bits_per_nat = 1 / (math.log(2) * sum(vars(meaning.counts).values()))
    start_s, end_s = (round(spoken_in.start_s + at / FRAMES_PER_S, 3) for at in (take.first_frame, take.end_frame))
    return LexicalItem(
        id=word.id,
        phonemes=take.phonemes,
        channel=meaning.channel,
        score=round(max(0, meaning.nats) * bits_per_nat, 4),
        confidence=verdict.confidence,
        speech=Stretch(spoken_in.label, start_s, end_s),
        sight=ltm.evidence.event(meaning.referents[0][0]).label,
        counts=meaning.counts,
        surface=Surface(1 - LEAST_FITS[::-1], REACHES, meaning.surface[::-1].clip(0) * np.float32(bits_per_nat)),
        template=word.sound.template,
        acoustic_radius=1 - _least_asking_fit(meaning),
        exemplars={serial: ltm.evidence.event(serial).things[at].view_set for serial, at in meaning.referents},
        visual_radius=_naming_reach(meaning, usual_gap),
        doubtful_radius=_doubtful_reach(meaning),
        spoken=take.frames,
        clip=next((key for key, clip in clips.items() if clip.holds(*take.frames)), None),
        second_name=verdict.first_name is not None,
        first_name=verdict.first_name,
        caption=ltm.notes.get(word.id, Note()).caption,
        doubt=verdict.doubt,
    )


_made: WeakKeyDictionary[Word, tuple[object, LexicalItem]] = WeakKeyDictionary()


def _current_item(word: Word, verdict: Verdict, ltm: LongTermMemory, clips: dict[int, Clip], gap: float) -> LexicalItem:
    """An event changes few words, and the items of the others are not made again."""
    grounds = verdict, ltm.notes.get(word.id), clips, gap
    if (made := _made.get(word)) is None or made[0] != grounds:
        made = _made[word] = grounds, _item(word, verdict, ltm, clips, gap)
    return made[1]


def lexical_items(ltm: LongTermMemory, settings: Settings) -> list[LexicalItem]:
    """Best first."""
    clips: dict[int, dict[int, Clip]] = {number: {} for number in ltm.words}
    for key, clip in ltm.clips.items():
        clips[clip.owner][key] = clip
    gaps: dict[str, list[float]] = defaultdict(list)
    for word in ltm.words.values():
        if word.accepted:
            gaps[word.meaning.channel].append(word.meaning.gap[1])
    usual = defaultdict(lambda: math.inf, {channel: round(median(each), 2) for channel, each in gaps.items()})
    verdicts = Verdicts(ltm, settings)
    items = (
        _current_item(it, verdicts.of(it), ltm, clips[it.id], usual[it.meaning.channel]) for it in ltm.words.values()
    )
    return sorted(items, key=lambda item: (-item.score, item.id))
