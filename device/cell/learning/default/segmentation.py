"""Which stretch of some lined-up hearings is one whole word.

Three cues say where a word stops: the network hears an edge, the hearings stop agreeing, or what lies beyond is just
as common without the object ("go to", "now"). Scores are in log odds.
"""

import numpy as np
from numpy.typing import NDArray

from cell.arrays import Bytes, Floats, Indices
from cell.hearing.spotting import Tape, window_fits
from cell.hearing.trace import FULL
from cell.learning.default.lining_up import FLANK_STEPS
from cell.learning.default.recurrence import LONGEST_STEPS, SHORTEST_STEPS
from cell.learning.information import within

FLANK_DOUBT = 2.5  # flanks are not warped, so an edge far out in one is blurred; it gets the benefit of the doubt

# Agreement is the mean cosine between two hearings at one step.
CHANCE_AGREEMENT = 0.45  # between unrelated speech, just past a common stretch
LEAST_AGREEMENT = 0.7  # within a word, in a noisy room
APART_SHARE = 0.42  # of the way from chance to the word's own agreement; below it, the hearings have parted
DISAGREEMENT_COST = 3.0
STEP_GAIN = 0.08  # for each step that agrees and is not common, or a word would shrink to its first syllable

WINDOW_STEPS = 10  # about a syllable: the least that can be looked for elsewhere
CHANCE_FIT = 0.76  # of such a window, somewhere in any utterance
STEADY_FIT = 0.8  # a window that fits its own hearings less well is blurred, and fits anything better
BLURRED_FIT = 0.74  # and below this it is not looked for
COMMON_SLACK = 0.18  # another utterance holds a window if it fits within this of the hearings
COMMON_SHARE = 0.65  # of the other utterances

# No cue is ever sure: the network was trained on English, and a few hearings may agree by chance.
EDGE_CHANCES = (0.02, 0.95)
FOREIGN_CHANCES = (0.2, 0.9)
SHARPNESS = 0.1  # so that a sure edge still beats a likely one beside it

# A joint is a likely edge inside a stretch, which would make it two words.
LEAST_JOINT = 0.15  # chances of a word edge
SURE_JOINT = 0.55  # the hearings of one word seldom reach this between its syllables
ARTICLE_STEPS, ARTICLE_COST = 9, 8.0  # a little word before a sure joint may always come with the name, as "the" does
COMMON_COST = 3.0  # only at a joint: "red" is whole, though "ready" is in every sentence

FRAME_COST = 0.2  # for each common step, in a stretch that has a syllable of its own besides
LEAK_STEPS, LEAK_COST = 4, 0.4  # for each of a word's outer steps that belongs with the common speech beyond it

MOST_STRETCHES = 6
RIVAL_ODDS = 3.0  # what a stretch says about the object cannot make up for more


def _logit(chance: NDArray[np.floating], low: float, high: float) -> Floats:
    chance = np.clip(chance, low, high)
    return np.asarray(np.log(chance / (1 - chance)), np.float32)


def _commonness(sounds: Bytes, agreement: Floats, others: Tape | None) -> Floats:
    """For the window that starts at each step, how surely most other utterances hold it too."""
    own_fits = np.sqrt(np.convolve(agreement, np.ones(WINDOW_STEPS) / WINDOW_STEPS, "valid").clip(0))
    common = np.zeros(len(own_fits), np.float32)
    (starts,) = np.nonzero(own_fits > BLURRED_FIT)
    if others and len(starts):
        least = np.maximum(own_fits - COMMON_SLACK, CHANCE_FIT + (STEADY_FIT - own_fits).clip(0))
        held = within(window_fits(sounds, starts, WINDOW_STEPS, others) - least[starts, None], 0.04)
        common[starts] = within(held.mean(axis=1) - COMMON_SHARE, 0.25)
    return common


def _joints(edges: Floats) -> Indices:
    around = np.lib.stride_tricks.sliding_window_view(np.pad(edges, 2), 5)
    return np.flatnonzero((around.argmax(axis=1) == 2) & (edges > LEAST_JOINT))


def _scores(spans: Indices, agreement: Floats, edges: Floats, common: Floats, doubt: float) -> Floats:
    """A cut is the place just before a step, or after the last."""
    count, (first, last) = len(agreement), spans.T
    common = np.pad(common, WINDOW_STEPS)
    common_before, common_after = common[: count + 1], common[WINDOW_STEPS:]
    particular = 1 - np.maximum(common_before[1:], common_after[:-1])
    typical = np.quantile((agreement * (particular > 0.5))[FLANK_STEPS:-FLANK_STEPS], 0.7)
    apart = CHANCE_AGREEMENT + APART_SHARE * (max(LEAST_AGREEMENT, float(typical)) - CHANCE_AGREEMENT)
    parted = within(apart - np.convolve(np.pad(agreement, 3), np.ones(3) / 3, "valid"), 0.1)

    # A word starts, or ends, at a cut if it sounds so, and what lies beyond is not the word's.
    edges = np.concatenate([edges, edges[-1:]])
    starts = _logit(edges, *EDGE_CHANCES) + _logit(np.maximum(parted[: count + 1], common_before), *FOREIGN_CHANCES)
    ends = _logit(edges, *EDGE_CHANCES) + _logit(np.maximum(parted[3:], common_after), *FOREIGN_CHANCES)
    either = np.maximum(starts, ends)
    joint_costs = np.logaddexp(0, either) + COMMON_COST * np.maximum(common_before, common_after)
    article_costs = ARTICLE_COST * (edges - SURE_JOINT).clip(0)
    joints = _joints(edges)
    inside = (joints > first[:, None] + 2) & (joints < last[:, None] - 2)
    early = inside & (joints <= first[:, None] + ARTICLE_STEPS)
    costs = inside @ joint_costs[joints] + early @ article_costs[joints]

    own_steps = np.diff(np.pad(particular, (1, 0)).cumsum()[spans])[:, 0]
    costs += FRAME_COST * (last - first - own_steps) * np.clip(2 * own_steps / WINDOW_STEPS - 1, 0, 1)

    outwards = doubt * np.maximum(0, 1 - np.arange(count + 1) / FLANK_STEPS)
    opens, closes = (SHARPNESS * odds - np.logaddexp(0, -odds) for odds in (starts + outwards, ends + outwards[::-1]))
    leaks = np.ones(LEAK_STEPS) * LEAK_COST
    opens -= np.convolve(np.pad(common_before[1:], (0, LEAK_STEPS)), leaks, "valid")
    closes -= np.convolve(np.pad(common_after[:-1], (LEAK_STEPS, 0)), leaks, "valid")
    gains = np.pad(np.minimum(DISAGREEMENT_COST * (agreement - apart), STEP_GAIN * particular), (1, 0)).cumsum()
    return np.asarray(opens[first] + closes[last] + gains[last] - gains[first] - costs, np.float32)


def whole_words(
    sounds: Bytes, agreement: Floats, edges: Floats, others: Tape | None, *, final: bool
) -> tuple[Indices, Floats]:
    """The few (start, end) stretches that are likeliest to be one whole word, and their scores.

    The arrays are means over the hearings, flanks included. `others` are utterances without the word.
    """
    spans = np.column_stack(np.triu_indices(len(sounds) + 1, SHORTEST_STEPS))
    first, last = spans.T
    spans = spans[
        (last - first <= LONGEST_STEPS + FLANK_STEPS) & (last > FLANK_STEPS) & (first < len(sounds) - FLANK_STEPS)
    ]
    scores = _scores(spans, agreement, edges, _commonness(sounds, agreement, others), 0 if final else FLANK_DOUBT)
    rivals = np.flatnonzero(scores > scores.max() - RIVAL_ODDS)
    chosen: list[int] = []
    while len(rivals) and len(chosen) < MOST_STRETCHES:
        chosen.append(int(rivals[scores[rivals].argmax()]))
        rivals = rivals[(abs(spans[rivals] - spans[chosen[-1]]) > 3).any(axis=1)]
    return spans[chosen], scores[chosen]


def said_once(sounds: Bytes, edges: Floats) -> int:
    """The length of a word: that of its first half, if it is one word said twice with a likely edge between."""
    for joint in _joints(edges)[edges[_joints(edges)] > SURE_JOINT / 2].tolist():
        if min(joint, len(sounds) - joint) >= max(SHORTEST_STEPS, len(sounds) / 3):
            again = sounds[np.linspace(joint, len(sounds) - 1, joint).round().astype(int)].astype(np.float32)
            if (again * sounds[:joint]).sum(axis=1).mean() > STEADY_FIT * FULL**2:
                return int(joint)
    return len(sounds)


def may_be_two(edges: Floats) -> bool:
    """Whether a word has a sure edge inside it, with room for a word on each side."""
    return bool(edges[SHORTEST_STEPS : len(edges) - SHORTEST_STEPS].max(initial=0) > SURE_JOINT)
