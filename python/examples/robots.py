"""Sixteen cars steer towards their longest beams. Name any map or picture, or leave that out for a built-in track."""

import sys

import gymnasium
import numpy as np

import pixelprobe.gym  # noqa: F401  (it registers the environment)

cars = gymnasium.make_vec("pixelprobe/LidarCar-v0", 16, level=sys.argv[1] if sys.argv[1:] else "lidar", fov=3.0)
ranges, info = cars.reset(seed=0)
crashes = 0
for _step in range(1000):
    steering = 4 * ranges**2 @ np.linspace(-1, 1, ranges.shape[1]) / (ranges**2).sum(axis=1)
    ranges, rewards, crashed, timed_out, info = cars.step(np.stack([steering, np.ones(16)], axis=1))
    crashes += crashed.sum()
print(f"{crashes} crashes in 16,000 steps")
