"""A Gymnasium environment in which a car drives by lidar on any map or picture.

Importing this module registers `pixelprobe/LidarCar-v0`, for `gymnasium.make` and `gymnasium.make_vec`.
"""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from pixelprobe._cars import Cars, Flags, Floats, Level

Info = dict[str, Any]
EPISODE_STEPS = 1000


class LidarCarEnv(gymnasium.Env[Floats, Floats]):
    """One car. `level` is whatever `World.open` takes, a world or a map.

    An action is steering and throttle, from -1 to 1. An observation is each beam's range as a share of the reach. The
    reward is the throttle, less up to half for steering, and a crash gives -10 and ends the episode. `info["pose"]` is
    x, y and heading in pixels and radians. The car's `radius` in pixels suits the level unless it is given.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 30}

    def __init__(
        self,
        level: Level = "lidar",
        *,
        beams: int = 64,
        fov: float = 4.7,
        radius: int | None = None,
        render_mode: str | None = None,
    ):
        self._cars = Cars(level, 1, beams, fov, radius)
        self.render_mode = render_mode
        self.observation_space, self.action_space = _spaces(beams)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        self._cars.restart(np.arange(1), self.np_random)
        return self._cars.observe()[0], {"pose": self._cars.poses[0].copy()}

    def step(self, action: Floats) -> tuple[Floats, float, bool, bool, Info]:
        rewards, crashed = self._cars.drive(np.asarray(action, np.float32)[None])
        return self._cars.observe()[0], float(rewards[0]), bool(crashed[0]), False, {"pose": self._cars.poses[0].copy()}

    def render(self) -> Any:
        return self._cars.render(0) if self.render_mode else None


class LidarCarVectorEnv(VectorEnv[Floats, Floats, NDArray[Any]]):
    """Many cars that do not see each other, stepped in one call. One whose episode has ended restarts in the next step."""

    metadata = {**LidarCarEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        level: Level = "lidar",
        *,
        beams: int = 64,
        fov: float = 4.7,
        radius: int | None = None,
        max_episode_steps: int | None = EPISODE_STEPS,
        render_mode: str | None = None,
    ):
        self._cars = Cars(level, num_envs, beams, fov, radius)
        self._steps, self._has_ended = np.zeros(num_envs, np.int64), np.zeros(num_envs, np.bool_)
        self.num_envs, self.max_episode_steps, self.render_mode = num_envs, max_episode_steps, render_mode
        self.single_observation_space, self.single_action_space = _spaces(beams)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        self._cars.restart(np.arange(self.num_envs), self.np_random)
        self._steps[:], self._has_ended[:] = 0, False
        return self._cars.observe(), self._info()

    def step(self, actions: Floats) -> tuple[Floats, Floats, Flags, Flags, Info]:
        rewards, crashed = self._cars.drive(np.asarray(actions, np.float32))
        self._steps += 1
        if len(ended := np.flatnonzero(self._has_ended)) > 0:
            self._cars.restart(ended, self.np_random)
            rewards[ended], crashed[ended], self._steps[ended] = 0, False, 0
        truncated = self._steps >= (self.max_episode_steps or np.inf)
        self._has_ended = crashed | truncated
        return self._cars.observe(), rewards, crashed, truncated, self._info()

    def render(self) -> Any:
        return tuple(self._cars.render(car) for car in range(self.num_envs)) if self.render_mode else None

    def _info(self) -> Info:
        return {"pose": self._cars.poses.copy(), "_pose": np.ones(self.num_envs, np.bool_)}


def _spaces(beams: int) -> tuple[Box[Any], Box[Any]]:
    return Box(0, 1, (beams,), np.float32), Box(-1, 1, (2,), np.float32)


gymnasium.register(
    "pixelprobe/LidarCar-v0",
    entry_point="pixelprobe.gym:LidarCarEnv",
    vector_entry_point="pixelprobe.gym:LidarCarVectorEnv",
    max_episode_steps=EPISODE_STEPS,
)
