import math

import numpy as np
import pygame
import pytest

import pixelprobe as pp

GOLD = (255, 200, 10)
BOX = pp.Body.rect(10, 10)
R, G, B, A = 0xFF, 0xFF00, 0xFF0000, 0xFF000000
MASKS = [(32, (R, G, B, A)), (32, (B, G, R, A)), (32, (G, B, A, R)), (32, (A, B, G, R))]
MASKS += [(bits, (*masks[:3], 0)) for bits, masks in MASKS] + [(24, (R, G, B, 0)), (24, (B, G, R, 0))]


@pytest.mark.parametrize(("bits", "masks"), MASKS)
def test_every_channel_order_is_read_through_a_sub_surface_and_seen_as_it_changes(bits, masks):
    whole = pygame.Surface((101, 60), pygame.SRCALPHA if masks[3] else 0, bits, masks)
    part = whole.subsurface((21, 10, 80, 50))
    probe = pp.Probe(part, GOLD)
    assert probe.sweep(BOX, (0, 40), (500, 0)).position == (70, 40)
    whole.fill(GOLD[::-1], (50, 0, 1, 60))
    whole.fill(GOLD, (71, 0, 1, 60))
    sweep = probe.sweep(BOX, (0, 40), (500, 0), normal=True)
    assert (sweep.position, sweep.remaining) == ((40, 40), (460, 0))
    assert (sweep.hit.at, sweep.hit.color, sweep.hit.normal) == ((50, 40), (*GOLD, 255), (-1, 0))
    assert not whole.get_locked() and not part.get_locked()


@pytest.mark.parametrize("is_part", [False, True])
def test_a_surface_is_read_after_sdl_has_encoded_it(is_part):
    whole = pygame.Surface((100, 60))
    whole.set_colorkey("black", pygame.RLEACCEL)
    probe = pp.Probe(whole.subsurface((0, 0, 90, 50)) if is_part else whole, GOLD)
    for wall in 70, 50:
        whole.fill(GOLD, (wall, 0, 1, 60))
        pygame.Surface((100, 60)).blit(whole)
        assert whole._pixels_address == 0
        assert probe.sweep(BOX, (0, 20), (500, 0)).position == (wall - 10, 20)


def test_the_screen_is_followed_when_it_changes_size_and_refused_once_it_is_gone(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    probe = pp.Probe(pygame.display.set_mode((300, 200)), GOLD)
    for width in 40, 900:
        pygame.display.set_mode((width, 50))
        assert probe.sweep(BOX, (0, 20), (5000, 0)).position == (width - 10, 20)
    pygame.display.quit()
    with pytest.raises(pygame.error):
        probe.sweep(BOX, (0, 20), (5000, 0))


def test_sweeps_stop_where_the_masks_of_pygame_first_overlap():
    random, level, sprite = np.random.default_rng(1), pygame.Surface((300, 300)), pygame.Surface((20, 24))
    for x, y, radius in random.integers((0, 0, 2), (300, 300, 20), (25, 3)).tolist():
        pygame.draw.circle(level, GOLD, (x, y), radius)
    pygame.draw.polygon(sprite, "red", [(3, 2), (19, 9), (6, 22)])
    for surface in level, sprite:
        surface.set_colorkey("black")
    walls, mask = pygame.mask.from_surface(level), pygame.mask.from_surface(sprite)
    probe, body, hits = pp.Probe(level, GOLD, edge=False), pp.Body(sprite), 0
    assert body.area == mask.count() == pp.Body(mask).area
    for x, y in random.integers(0, 280, (300, 2)).tolist():
        assert bool(probe.overlap(body, (x, y))) == bool(walls.overlap(mask, (x, y)))
        if not walls.overlap(mask, (x, y)):
            free = next((step for step in range(60) if walls.overlap(mask, (x + step + 1, y))), 60)
            assert probe.sweep(body, (x, y), (60, 0)).position == (x + free, y)
            hits += free < 60
    assert hits > 30


def test_many_sweeps_in_one_call_stop_at_the_wall_if_they_reach_it():
    level, random = pygame.Surface((300, 200)), np.random.default_rng(2)
    level.fill(GOLD, (150, 0, 1, 200))
    starts, lengths = random.integers(0, (140, 190), (10_000, 2)), random.integers(0, 200, 10_000)
    sweeps = pp.Probe(level, GOLD).sweep_all(BOX, starts, np.c_[lengths, 0 * lengths])
    ends = starts[:, 0] + lengths
    assert (sweeps.positions == np.c_[ends.clip(max=140), starts[:, 1]]).all()
    assert (sweeps.blocked == (ends > 140)).all() and len(sweeps) == 10_000
    assert [sweep.hit.at for sweep in sweeps if sweep.hit] == [(150, y) for y in starts[ends > 140, 1]]
    assert sweeps[-1].remaining == (max(ends[-1] - 140, 0), 0)
    for index in 10_000, -10_001:
        with pytest.raises(IndexError):
            sweeps[index]


def test_sweeps_take_lists_and_empty_arrays_and_refuse_rows_that_do_not_pair_up():
    probe = pp.Probe(pygame.Surface((50, 50)), GOLD)
    assert probe.sweep_all(BOX, [(1.9, 2)], [(3, 4.6)]).positions.tolist() == [[4, 7]]
    assert probe.sweep_all(BOX, [], np.empty((0, 2))).positions.shape == (0, 2)
    for motions, words in ([(1, 1)] * 2, "1 positions, but 2"), ((1, 1), "shape"), ([(math.nan, 0)], "not finite"):
        with pytest.raises(pp.Error, match=words):
            probe.sweep_all(BOX, [(0, 0)], motions)


def test_arrays_are_read_in_place_in_each_layout():
    rgb = np.zeros((40, 60, 3), np.uint8)
    rgb[:, 45] = GOLD
    rgba = np.dstack([rgb, np.full((40, 60), 255, np.uint8)])
    bgr = rgb[..., ::-1].copy()
    for frame, order in [(rgb, "rgb"), (rgba, "rgb"), (bgr, "bgr"), (bgr[..., ::-1], "rgb"), (rgb[5::2, :50], "rgb")]:
        hit = pp.Probe(frame, ["red", GOLD], order=order).cast((5, 3), 0)
        assert (hit.at, hit.distance, hit.index) == ((45, 3), 40, 1)
    probe = pp.Probe(rgb, "any", background="black")
    assert probe.strip(pp.Body.rect(1, 2), (44, 0), "right") == [(*GOLD, 255)] * 2
    rgb[:, 45] = 0
    assert probe.cast((5, 3), 0).index is None
    assert probe.cast((5, 3), math.pi / 2, reach=10) is None


def test_a_colour_key_is_empty_unless_it_is_named():
    level = pygame.Surface((99, 20))
    level.fill("magenta")
    level.fill(GOLD, (50, 0, 1, 20))
    level.set_colorkey("magenta")
    assert [pp.Probe(level, colors).cast((5, 5), 0).distance for colors in ("any", "magenta")] == [45, 0]


def test_a_body_is_made_of_a_flipped_array_or_of_booleans():
    solid, level = np.tri(4, dtype=bool), np.zeros((9, 30, 3), np.uint8)
    level[0, 20] = GOLD
    rgba = np.dstack([solid] * 4) * np.uint8(255)
    stops = [
        pp.Probe(level, GOLD).sweep(pp.Body(picture), (0, 0), (25, 0)).position[0]
        for picture in (solid, rgba, solid.T, rgba[:, ::-1])
    ]
    assert stops == [19, 19, 16, 16]


def test_a_slider_keeps_the_speed_that_is_along_a_slope():
    level = pygame.Surface((400, 400))
    pygame.draw.line(level, GOLD, (0, 100), (399, 300), 3)
    probe, ball = pp.Probe(level, GOLD), pp.Slider(pp.Body.circle(6), (100, 50), (0, 4))
    assert sum(probe.slide(ball) is not None for _ in range(50)) > 0
    assert math.hypot(*ball.velocity) == pytest.approx(4 * math.sin(math.atan(0.5)), abs=0.12)


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (pygame.Surface((4, 4), depth=8), "8 bits"),
        (pygame.Surface((4, 4), depth=16), "16 bits"),
        (pygame.Surface((0, 0)), "no pixels"),
        (np.zeros((4, 4, 3)), "uint8"),
        (np.zeros((4, 4), np.uint8), "shape"),
        (np.zeros((4, 5, 3), np.uint8).swapaxes(0, 1), "strides"),
        (np.zeros((4, 5, 3), np.uint8)[::-1], "strides"),
        ([[1]], "list"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(frame, words):
    with pytest.raises((pp.Error, TypeError), match=words):
        pp.Probe(frame, "red")


def test_wild_numbers_raise_or_are_harmless():
    probe = pp.Probe(np.zeros((20, 20, 3), np.uint8), "red")
    with pytest.raises(pp.Error, match="not finite"):
        probe.sweep(BOX, (math.nan, 0), (1, 0))
    assert probe.sweep(BOX, (0, 0), (1e30, 0)).position == (10, 0)
    assert probe.overlap(BOX, (-1e30, 1e30)) is None
    assert probe.slide(pp.Slider(BOX, (0, 0), (1e30, 0))).index is None


@pytest.mark.parametrize("name", ["green", "gray", "purple", "gray50", "#123456"])
def test_a_name_means_what_pygame_draws_with_it(name):
    level = pygame.Surface((20, 20))
    pygame.draw.line(level, name, (9, 0), (9, 19))
    assert pp.Probe(level, ("red", name)).cast((0, 5), 0).index == 1
