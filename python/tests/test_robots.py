import math
import pickle
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import pixelprobe as pp
import pixelprobe.gym

NAME = "pixelprobe/LidarCar-v0"


@pytest.fixture
def room(tmp_path):
    """Walls of one pixel round 10 m by 5 m, with free space beyond them, and the origin 2 m from two of them."""
    cells = np.full((140, 242), 254, np.uint8)
    cells[19:121, 20:222] = 0
    cells[20:120, 21:221] = 254
    (tmp_path / "room.pgm").write_bytes(b"P5 242 140 255 " + cells.tobytes())
    keys = "resolution: 0.05\norigin: [-3.05, -3, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196"
    (tmp_path / "room.yaml").write_text(f"image: room.pgm\n{keys}")
    return tmp_path / "room.yaml"


def test_scans_measure_the_room_in_metres_and_in_pixels(room):
    track = pickle.loads(pickle.dumps(pp.Map.open(room)))
    ranges = track.scan([[0.01, 0.01, 0], [0.01, 0.01, math.pi]], beams=3, fov=math.pi, reach=6)
    assert ranges.dtype == np.float32
    assert ranges == pytest.approx(np.array([[2, 6, 3], [3, 2, 2]]), abs=0.051)
    pixels = track.world.scan([[61, 79, 0]], beams=3, fov=math.pi, reach=600)
    assert pixels.tolist() == [[60, 160, 41]]
    assert track.to_metres(track.to_pixels((1, 2))) == pytest.approx((1, 2))
    assert track.scan(np.zeros((0, 3)), beams=5).shape == (0, 5)


@pytest.mark.parametrize("level", ["lidar", "map", Path(__file__).parents[2] / "docs/images/drawing.jpg"])
def test_the_environment_passes_the_checks_of_gymnasium(room, level):
    check_env(gymnasium.make(NAME, level=room if level == "map" else level, render_mode="rgb_array").unwrapped)


def test_cars_stay_in_their_room_crash_at_its_walls_and_repeat_for_a_seed(room):
    cars = gymnasium.make_vec(NAME, 30, level=pp.Map.open(room), beams=9, max_episode_steps=None)

    def drive(seed):
        cars.reset(seed=seed)
        return [cars.step(np.tile([0.01, 1], (30, 1))) for _ in range(300)]

    steps = drive(1)
    poses, crashed = np.array([step[4]["pose"] for step in steps]), np.array([step[2] for step in steps])
    gaps = np.minimum(poses[..., :2] - (21, 20), (221, 120) - poses[..., :2]).min(axis=-1)
    # The car is 0.3 m wide, which is a radius of 3 pixels.
    assert gaps.min() >= 3 and crashed.sum() >= 30 and (gaps[crashed] == 3).all()
    assert not (crashed[1:] & crashed[:-1]).any()
    assert (drive(1)[-1][0] == steps[-1][0]).all() and (drive(2)[-1][0] != steps[-1][0]).any()
    with pytest.raises(pp.Error, match="finite"):
        cars.step(np.full((30, 2), math.nan))


def test_the_example_steers_round_the_track():
    output = subprocess.check_output([sys.executable, Path(__file__).parents[1] / "examples/robots.py"], text=True)
    assert int(output.split()[0]) < 160
