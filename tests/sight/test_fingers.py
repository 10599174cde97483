import numpy as np

from cell.sight.fingers import without_fingers
from cell.sight.mask import figures_in
from cell.sight.room import ROOM_VISION as vision
from cell.sight.shape import unpainted
from cell.sight.view import View
from tests.sight.drawing import RED, SIZE, overlap, scene, silhouette

SKIN, TABLE = (225, 170, 140), (60, 140, 70)
FINGER = silhouette("bar", (215, 120), 45)


def view_of(thing, hand=None, shown=None):
    """`shown` is the cut, where that is not the thing less the hand."""
    hand = np.zeros_like(thing) if hand is None else hand
    picture = np.where(hand[..., None], np.uint8(SKIN), scene(thing, RED, TABLE))
    (figure,) = figures_in((thing & ~hand if shown is None else shown).view(np.uint8), SIZE)
    return View(picture, figure.beside(hand))


def test_what_a_finger_hides_of_a_ball_is_filled_in_with_the_ball_s_paint():
    ball = silhouette("disc")
    held = view_of(ball, FINGER)
    mended = without_fingers(held)
    assert overlap(held.figure.mask, ball) < 0.92 and overlap(mended.figure.mask, ball) > 0.97
    assert np.abs(mended.picture[ball & FINGER].mean(axis=0) - RED).max() < 12


def test_a_ball_in_the_hand_looks_more_like_a_ball_than_a_ball_with_a_piece_out():
    ball = silhouette("disc")
    views = view_of(ball), view_of(ball, FINGER), view_of(ball & ~FINGER)
    whole, *others = (vision.describe(view.picture, view.figure) for view in views)
    held, broken = vision.distances("shape", whole, others)
    assert held < 0.6 * broken


def test_the_gaps_between_a_star_s_points_are_its_own_though_a_hand_is_behind_them():
    star = silhouette("star")
    held = view_of(star, silhouette("disc", (200, 120), 50) & ~star)
    assert without_fingers(held) is held


def test_a_dent_that_no_hand_covers_stays():
    bitten = view_of(silhouette("disc") & ~FINGER, silhouette("bar", (70, 120), 24))
    assert overlap(without_fingers(bitten).figure.mask, bitten.figure.mask) > 0.98


def test_a_fringe_of_table_does_not_make_a_plain_thing_a_printed_one():
    roughly_cut = view_of(silhouette("disc"), shown=silhouette("disc") | silhouette("disc", (185, 120), 54))
    assert np.ptp(unpainted(roughly_cut), axis=0).max() <= 2
