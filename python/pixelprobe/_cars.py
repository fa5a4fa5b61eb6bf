"""Cars that drive by lidar. They are movers of one world, which does all their colliding, and they ignore each other."""

from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pixelprobe._core import Error, Map, World

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Level = str | PathLike[str] | World | Map

# Lengths are in radii of the car, so that it drives alike on a map of any resolution.
TOP_SPEED = 0.5
TURNING_RADIUS = 3.0
REACH = 40.0
STARTS = 256
VIEW = 400

# NumPy converts a Python number at each use, which for one car takes longer than the arithmetic does.
MINUS_ONE, HALF, ONE = (np.array(number, np.float32) for number in (-1, 0.5, 1))
FULL_TURN = np.array(2 * np.pi, np.float32)
SHARPEST_TURN = np.array(TOP_SPEED / TURNING_RADIUS, np.float32)
CRASH_REWARD = np.array(-10, np.float32)
IMAGINARY = np.array(1j, np.complex64)


class Cars:
    def __init__(self, level: Level, count: int, beams: int, fov: float, radius: int | None):
        if radius is not None and radius < 1:
            raise Error(f"a car's radius is 1 pixel or more, not {radius}")
        level = level.world if isinstance(level, Map) else level
        world = (level if isinstance(level, World) else World.open(level, view=_view_of(level))).without_rules()
        if not world.movers:
            raise Error("the level needs a mover, since the cars start in the space where the first one is")
        x, y, width, height = world.movers[0].rect
        for mover in world.movers:
            mover.remove()
        self.radius = max(1, min(width, height) // 2) if radius is None else radius
        self.beams, self.fov, self.reach = beams, fov, REACH * self.radius
        self.world = world
        self.starts = self._find_starts(x + width / 2, y + height / 2)
        responses = {"scenery": "stop", "edge": "stop", "mover": "ignore"}
        body = (self.radius, self.radius, self.radius)
        self.movers = [world.spawn(circle=body, gravity=(0, 0), color="crimson", on=responses) for _ in range(count)]
        self.poses = np.zeros((count, 3), np.float32)
        self._top_speed, self._reach = np.array(TOP_SPEED * self.radius, np.float32), np.array(self.reach, np.float32)
        self._to_middle = np.array(self.radius, np.int32)

    def _find_starts(self, x: float, y: float) -> Floats:
        """Places with room, found by hopping along rays. So none is beyond a wall."""
        random, places = np.random.default_rng(0), np.tile(np.array([x, y, 0], np.float32), (STARTS, 1))
        found, angles = [], np.linspace(-np.pi, np.pi, 33)
        for _ in range(40):
            ranges = self.world.scan(places, beams=len(angles), fov=2 * np.pi, reach=self.reach)
            found.append(places[ranges.min(axis=1) > 2 * self.radius + 1])
            # Long beams are likelier to be picked, which leads along corridors.
            beam = (ranges * random.random(ranges.shape)).argmax(axis=1)
            hops = (ranges[np.arange(STARTS), beam] - 2).clip(0) * random.uniform(0.2, 0.8, STARTS)
            ahead = places[:, :2] + hops[:, None] * np.stack([np.cos(angles[beam]), np.sin(angles[beam])], axis=1)
            is_free = self.world.scan(np.c_[ahead, np.zeros(STARTS)], beams=5, fov=2 * np.pi).min(axis=1) > self.radius
            places[is_free, :2] = ahead[is_free]
        starts = np.concatenate(found)
        if len(starts) == 0:
            raise Error(f"the level has no room for a car of radius {self.radius}; give a smaller `radius`")
        return starts

    def restart(self, cars: NDArray[np.intp], random: np.random.Generator) -> None:
        """Puts some cars on new places, each facing its longest free way, give or take."""
        poses = random.choice(self.starts, len(cars))
        poses[:, 2] = random.uniform(-np.pi, np.pi, len(cars))
        ranges = self.world.scan(poses, beams=17, fov=2 * np.pi, reach=self.reach)
        poses[:, 2] += np.linspace(-np.pi, np.pi, 17)[ranges.argmax(axis=1)]
        poses[:, :2] = np.floor(poses[:, :2])
        self.poses[cars] = poses
        for car, pose in zip(cars, poses, strict=True):
            self.movers[car].position = pose[:2] - self.radius

    def drive(self, actions: Floats) -> tuple[Floats, Flags]:
        """Takes a row of steering and throttle for each car, and returns their rewards and which have crashed."""
        if actions.shape != (len(self.poses), 2) or np.count_nonzero(np.isfinite(actions)) < actions.size:
            raise Error(f"a car's action is two finite numbers, steering and throttle, not {actions}")
        actions = np.minimum(np.maximum(actions, MINUS_ONE), ONE)
        steering, throttle = actions[:, 0], actions[:, 1]
        self.poses[:, 2] = heading = (self.poses[:, 2] + steering * throttle * SHARPEST_TURN) % FULL_TURN
        # As complex numbers, a car's x and y take one NumPy call and not two.
        velocities = np.exp(heading * IMAGINARY) * (throttle * self._top_speed)
        self.world.velocities = velocities.view(np.float32).reshape(-1, 2)
        self.world.advance()
        self.poses[:, :2] = self.world.positions + self._to_middle
        crashed = self.world.velocities.view(np.complex64)[:, 0] != velocities
        rewards = np.multiply(throttle, ONE - np.abs(steering) * HALF, dtype=np.float32)
        rewards[crashed] = CRASH_REWARD
        return rewards, crashed

    def observe(self) -> Floats:
        ranges = self.world.scan(self.poses, beams=self.beams, fov=self.fov, reach=self.reach)
        ranges /= self._reach
        return ranges

    def render(self, car: int) -> NDArray[np.uint8]:
        """The surroundings of one car, with a dot where each of its beams ends."""
        x, y, heading = self.poses[car]
        side = max(VIEW, 2 * int(self.reach))
        rgba = self.world.render((int(x) - side // 2, int(y) - side // 2, side, side))
        frame = np.where(rgba[..., 3:] > 0, rgba[..., :3], np.uint8(64))
        ranges = self.world.scan(self.poses[car : car + 1], beams=self.beams, fov=self.fov, reach=self.reach)[0]
        angles = heading + np.linspace(-self.fov / 2, self.fov / 2, self.beams)
        columns, rows = (side // 2 + ranges * [np.cos(angles), np.sin(angles)]).astype(int).clip(1, side - 2)
        for down, across in np.ndindex(3, 3):
            frame[rows + down - 1, columns + across - 1] = (0, 160, 255)
        return frame


def _view_of(level: str | PathLike[str]) -> Literal["top-down"] | None:
    """A scene places its own movers, but a bare picture must not be taken for a landscape."""
    return None if Path(level).suffix.lower() in ("", ".toml") else "top-down"
