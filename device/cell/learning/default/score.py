"""The one score: the information that a sound gives about what is in view, less what a word costs.

Information is in nats. It is the log of how much likelier the hearings are if the sound names the things than if it is
just talk, with the unknown rates averaged out. With many events it tends to their count times the mutual information
of Eq. 5, and with few it allows for chance.
"""

import math
from collections.abc import Iterable
from statistics import median

import numpy as np

from cell.arrays import Floats
from cell.learning.default.settings import Settings
from cell.learning.information import Numbers
from cell.memory.lexical_item import Counts
from cell.memory.word import Sound, Word

NAMING_RATES = np.array([0.03, 0.06, 0.12, 0.25, 0.45, 0.7, 0.9, 0.98])  # shares of the talk about a thing that name it
LIFTS = np.array([20, 100, 1000])  # a name is this many times as likely with its thing as without
TALK_RATES = 1 / (1 + np.exp(-np.linspace(-7, 3.5, 22)))
STRAY_NATS = 1.0  # for each time that it is heard more without its thing than with; a rare thing would allow any number
FEWEST_OTHERS = 3  # events without its meaning, for a sound to be told from just talk
CHANCE_EVENTS, FEWEST_EVENTS = 5, 11  # a word's cost would be nothing at the first, and is least at the second
RARITY_SHARE, LEAST_RARITY = 0.55, 2  # of the cost goes by the events for each that shows the meaning
BURST_EVENTS = 8  # hearings closer than this are one occasion, up to this many of them
BURST_POWER = 1.5
FULLY_NAMED = 0.4  # of the talk about a thing
BROKEN_NATS = 0.5  # a word costs this much more for each unit of the log odds against its being whole
# A sound that may be two words gives way more readily to one of them. One that is not holds against its own syllables.
TWO_WORDS, STEP_HOLD = 1.0, 0.1
MERIT_WEIGHT = 2.0  # against wholeness: half as much more information is worth a doubtful edge
HEARINGS_WEIGHT = 2.0  # likewise
MOST_WHOLE = 2.5  # a sentence that was said twice alike scores more than this, and is no more a word for it


def _log_chances(with_thing: Numbers, without: Numbers) -> Floats:
    return np.log(np.array([with_thing, 1 - with_thing, without, 1 - without], np.float32))


_NAME = _log_chances(np.repeat(NAMING_RATES, len(LIFTS)), (NAMING_RATES[:, None] / LIFTS).ravel())
_TALK = _log_chances(TALK_RATES, TALK_RATES)


def _log_mean_exp(logs: Floats) -> Floats:
    top = logs.max(axis=0)
    return np.asarray(top + np.log(np.exp(np.maximum(logs - top, -30)).mean(axis=0)))


def information(heard: Floats, seen: Floats) -> Floats:
    """For each row of `heard` (... x events) with each row of `seen`. Both hold shares from 0 to 1."""
    both, times_heard, times_seen = heard @ seen.T, heard.sum(axis=-1, keepdims=True), seen.sum(axis=-1)
    only_seen, only_heard = times_seen - both, times_heard - both
    counts = np.array([both, only_seen, only_heard, heard.shape[-1] - times_seen - only_heard]).reshape(4, -1)
    nats = (_log_mean_exp(_NAME.T @ counts) - _log_mean_exp(_TALK.T @ counts)).reshape(both.shape)
    return np.asarray(nats - STRAY_NATS * np.maximum(0, only_heard - both), np.float32)


def chatter(words: Iterable[Word]) -> float:
    """0 where the usual thing is often named when it is shown; it nears 1 as things are named more seldom."""
    counts = (word.meaning.counts for word in words if word.accepted)
    shares = [each.both / max(1, each.both + each.only_seen) for each in counts]
    return max(0, 1 - median(shares) / FULLY_NAMED) if shares else 0


def unrepeated(heard: Floats, chatter: float) -> Floats:
    """Where people chatter, any word comes in bursts, so one that has just been said tells less when it comes again."""
    if not chatter:
        return heard
    total = np.cumsum(heard, axis=1)
    lately = total - heard
    lately[:, BURST_EVENTS + 1 :] -= total[:, : -BURST_EVENTS - 1]
    return np.asarray(heard * (1 - np.float32(1 - (1 - chatter) ** BURST_POWER) * np.minimum(1, lately)), np.float32)


def cost(settings: Settings, counts: Counts, wholeness: float = 0) -> float:
    """More events give more coincidences, and so does a rarer meaning, since there are more such to choose from."""
    events, seen = sum(vars(counts).values()), max(1, counts.both + counts.only_seen)
    coincidences = (1 - RARITY_SHARE) * math.log(max(events, FEWEST_EVENTS) / CHANCE_EVENTS)
    coincidences += RARITY_SHARE * math.log(max(events / seen, LEAST_RARITY))
    return settings.cost_nats * coincidences + BROKEN_NATS * max(0, -wholeness)


def merit(sound: Sound, nats: float) -> float:
    """What decides between two readings of the same sound."""
    return min(sound.wholeness, MOST_WHOLE) + MERIT_WEIGHT * math.log(max(nats, 0.1))


def preference(sound: Sound, nats: float, hearings: int) -> float:
    """What decides between two records of one word. "Fish" is heard wherever "green fish" is, and elsewhere too."""
    return merit(sound, nats) + HEARINGS_WEIGHT * math.log(max(1, hearings))


def hold(sound: Sound, nats: float) -> float:
    """How firmly a word holds its stretches against other words."""
    return merit(sound, nats) + (-TWO_WORDS if sound.may_be_two else STEP_HOLD * len(sound.template))


def standing(word: Word) -> float:
    """What decides between two words for the same thing.

    A name comes up whenever its thing does. "Door" comes in a few bursts, and a burst is worth one hearing.
    """
    counts = word.meaning.counts
    precision = counts.both / max(1, counts.both + counts.only_heard)
    return word.meaning.occasions * precision
