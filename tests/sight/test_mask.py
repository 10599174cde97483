import cv2
import numpy as np
import pytest

from cell.sight.mask import find_object, find_objects
from tests.sight.drawing import BLUE, MAT, RED, overlap, scene, silhouette

WHITE, GREY, BLACK, GREEN = (240, 240, 236), (120, 120, 120), (14, 14, 14), (50, 150, 70)
BACKDROPS = [WHITE, GREY, BLACK, GREEN, (70, 85, 170), (190, 160, 120)]
STAR = silhouette("star")
NOTHING = np.zeros_like(STAR)


@pytest.mark.parametrize("backdrop", BACKDROPS)
def test_finds_the_object_without_its_shadow_on_any_backdrop(backdrop):
    jpeg = cv2.imencode(".jpg", scene(STAR, RED, backdrop, shadow=0.4, vignette=0.4), [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
    assert overlap(find_object(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)).mask, STAR) > 0.88


@pytest.mark.parametrize(
    ("paint", "backdrop"),
    [(BLACK, WHITE), (GREY, WHITE), (WHITE, GREY), (BLACK, GREY), ((50, 50, 50), BLACK), (BLACK, GREEN)],
)
def test_a_colourless_object_is_no_shadow(paint, backdrop):
    boot = silhouette("boot")
    assert overlap(find_object(scene(boot, paint, backdrop, shadow=0.25)).mask, boot) > 0.9


def test_a_white_object_on_a_white_table_is_found_by_its_edge():
    disc = silhouette("disc")
    assert overlap(find_object(scene(disc, (245, 245, 245), (228, 228, 228), vignette=0.3)).mask, disc) > 0.9


@pytest.mark.parametrize("backdrop", [WHITE, GREEN])
def test_a_lamps_sharp_shadow_is_left_out(backdrop):
    disc = silhouette("disc")
    assert overlap(find_object(scene(disc, RED, backdrop, shadow=0.3, penumbra_px=0.5)).mask, disc) > 0.94


@pytest.mark.parametrize("table", [BLACK, GREY, GREEN])
def test_the_line_between_wall_and_table_is_no_object(table):
    y, x = np.indices(STAR.shape)
    room = np.where((y + x / 10 > 150)[..., None], table, WHITE)
    assert overlap(find_object(scene(STAR, RED, room)).mask, STAR) > 0.88
    assert find_objects(scene(NOTHING, RED, room)) == []


@pytest.mark.parametrize("backdrop", BACKDROPS)
def test_an_empty_table_has_no_object(backdrop):
    shadow = 1 - 0.4 * cv2.GaussianBlur(silhouette("disc").astype(np.float32), (0, 0), 14)
    assert find_object(scene(NOTHING, RED, shadow[..., None] * backdrop, vignette=0.6, noise=4)) is None


@pytest.mark.parametrize("shape", [(1, 1), (3, 5000), (15, 15), (64, 64)])
def test_a_tiny_or_blank_picture_has_no_object(shape):
    assert find_objects(np.zeros((*shape, 3), np.uint8)) == []


def test_an_object_may_fill_the_frame():
    disc = silhouette("disc", (64, 64), 66, size=(128, 128))
    figure = find_object(scene(disc, RED, BLACK))
    assert overlap(figure.mask, disc) > 0.95
    assert figure.touches_edge


def test_a_small_object_in_a_large_picture_keeps_its_points():
    star = silhouette("star", (700, 300), 45, size=(1024, 768))
    assert overlap(find_object(scene(star)).mask, star) > 0.9


def test_a_ring_keeps_its_hole():
    ring = silhouette("disc") & ~silhouette("disc", radius=40)
    assert overlap(find_object(scene(ring)).mask, ring) > 0.9


def test_a_figure_says_where_the_object_is():
    disc = silhouette("disc", (100, 80), 50)
    figure = find_object(scene(disc))
    assert figure.centre == pytest.approx((100, 80), abs=1)
    assert figure.box == pytest.approx((50, 30, 101, 101), abs=3)
    assert figure.area_share == pytest.approx(disc.mean(), rel=0.05)
    assert np.hypot(*(figure.outline - (100, 80)).T) == pytest.approx(50, abs=2.5)
    assert not figure.touches_edge


def test_finds_each_of_several_objects():
    centres = [(60, 60), (160, 170), (250, 70)]
    picture = MAT
    for centre, paint in zip(centres, (RED, BLUE, BLACK), strict=True):
        picture = scene(silhouette("star", centre, 40), paint, picture, noise=1)
    found = sorted(figure.centre for figure in find_objects(picture))
    assert np.array(found) == pytest.approx(np.array(centres), abs=2)


@pytest.mark.parametrize(("centre", "turn_deg"), [((300, 120), 0), ((305, 225), 40)])
def test_an_arm_reaching_in_touches_the_edge_and_is_not_the_main_object(centre, turn_deg):
    table = scene(silhouette("disc", (130, 110), 35))
    toy, arm = find_objects(scene(silhouette("bar", centre, 90, turn_deg), (224, 172, 140), table))
    assert toy.centre == pytest.approx((130, 110), abs=2)
    assert toy.edge_share == 0
    assert 0.03 < arm.edge_share < 0.15


def test_the_corners_alone_are_enough_backdrop():
    disc = silhouette("disc", (64, 64), 83, size=(128, 128))
    assert overlap(find_object(scene(disc, RED, BLACK)).mask, disc) > 0.95
