"""Times pixelprobe beside its peers, from Python. The argument is the YAML file of a robot map."""

import functools
import math
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import gymnasium
import irsim
import numpy as np
import pygame
import pymunk
import pymunk.batch

import pixelprobe as pp
import pixelprobe.gym

Job = Callable[[], object]
random = np.random.default_rng(7)


def seconds(job: Job) -> float:
    start, count = time.perf_counter(), 0
    while (spent := time.perf_counter() - start) < 0.15:
        job()
        count += 1
    return spent / count


def race(work: str, ours: Job, peer: str, theirs: Job, each: int = 1) -> None:
    rounds = [(seconds(ours), seconds(theirs)) for _ in range(7)]
    own, other = (statistics.median(times) / each * 1e6 for times in zip(*rounds, strict=True))
    print(f"| {work} | {own:,.2f} µs | {peer} {other:,.1f} µs | {other / own:.1f}× |", flush=True)


def frames() -> None:
    level, sprite = pygame.Surface((1280, 720)), pygame.Surface((32, 32))
    for x, y, radius in random.integers((0, 0, 5), (1280, 720, 40), (60, 3)).tolist():
        pygame.draw.circle(level, "gold", (x, y), radius)
    pygame.draw.circle(sprite, "red", (16, 16), 16)
    for surface in level, sprite:
        surface.set_colorkey("black")
    walls, mask = pygame.mask.from_surface(level), pygame.mask.from_surface(sprite)
    probe, body = pp.Probe(level, "gold", edge=False), pp.Body(sprite)
    starts = [(x, y) for x, y in random.integers(0, (1248, 688), (600, 2)).tolist() if not walls.overlap(mask, (x, y))]

    def with_masks(walls: pygame.Mask, start: tuple[int, int], motion: tuple[int, int]) -> bool:
        (x, y), steps = start, max(abs(motion[0]), abs(motion[1]))
        across, down = motion[0] / steps, motion[1] / steps
        for _ in range(steps):
            x, y = x + across, y + down
            if walls.overlap(mask, (x, y)):
                return True
        return False

    for longest in 16, 100:
        polar = random.uniform((2, 0), (longest, 2 * math.pi), (len(starts), 2)).tolist()
        motions = [(round(length * math.cos(angle)), round(length * math.sin(angle))) for length, angle in polar]
        moves = list(zip(starts, motions, strict=True))

        def ours(moves: list = moves) -> list[bool]:
            return [probe.sweep(body, start, motion).hit is not None for start, motion in moves]

        def theirs(moves: list = moves) -> list[bool]:
            return [with_masks(walls, start, motion) for start, motion in moves]

        assert np.mean(np.array(ours()) == theirs()) > 0.97
        race(f"a sweep of 2 to {longest} pixels at any angle", ours, "pygame-ce's mask loop", theirs, len(moves))
        batch = functools.partial(probe.sweep_all, body, np.array(starts), np.array(motions))
        assert batch().blocked.tolist() == ours()
        race(f"the same, {len(moves)} in one call", lambda batch=batch: batch().blocked, "the same", theirs, len(moves))

    def draw() -> None:
        pygame.draw.circle(level, "gold", (640, 360), 30)

    race(
        "draw on 1280×720, then sweep",
        lambda: (draw(), probe.sweep(body, starts[0], (16, 5))),
        "a new mask",
        lambda: (draw(), with_masks(pygame.mask.from_surface(level), starts[0], (16, 5))),
    )


def balls() -> None:
    side = 1190
    world, space = pp.World((side, side)), pymunk.Space()
    world.scatter(10_000, circle=(0, 0, 3), speed=1.5, on={"mover": "bounce", "edge": "bounce"})
    corners = [(-9, -9), (side + 9, -9), (side + 9, side + 9), (-9, side + 9)]
    shapes = [pymunk.Segment(space.static_body, corners[index - 1], corners[index], 9) for index in range(4)]
    for position, velocity in zip((world.positions + 3).tolist(), world.velocities.tolist(), strict=True):
        body = pymunk.Body(1, math.inf)
        body.position, body.velocity = position, velocity
        shapes.append(pymunk.Circle(body, 3))
        space.add(body)
    for shape in shapes:
        shape.elasticity = 1
    space.add(*shapes)
    buffer = pymunk.batch.Buffer()

    def theirs() -> object:
        space.step(1)
        buffer.clear()
        pymunk.batch.get_space_bodies(space, pymunk.batch.BodyFields.POSITION, buffer)
        return np.frombuffer(buffer.float_buf())

    def ours() -> object:
        world.advance()
        return world.positions

    race("10,000 balls, stepped and read back", ours, "pymunk as it comes", theirs)
    space.iterations = 1
    space.use_spatial_hash(12, 100_000)
    race("the same", ours, "pymunk tuned", theirs)
    race("the same with every event", lambda: (world.tick(), world.positions), "pymunk tuned, without them", theirs)


def environments() -> None:
    rocks = random.uniform((3, 3, 0.3), (27, 27, 1), (20, 3))
    world = pp.World((600, 600), materials={"rock": "grey"})
    for rock in rocks * 20:
        world.paint("rock", circle=rock)
    world.spawn(rect=(20, 20, 6, 6))
    for beams in 64, 1080:
        lidar = f"{{name: lidar2d, range_max: 6, angle_range: 4.7, number: {beams}}}"
        lines = ["world: {width: 30, height: 30}", "robot:", "  kinematics: {name: diff}", "  state: [1.5, 1.5, 0]"]
        lines += ["  shape: {name: circle, radius: 0.15}", f"  sensors: [{lidar}]", "obstacle:"]
        lines += [f"  - {{shape: {{name: circle, radius: {size}}}, state: [{x}, {y}, 0]}}" for x, y, size in rocks]
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / "world.yaml").write_text("\n".join(lines))
            peer = irsim.make(str(path), display=False, disable_all_plot=True, log_level="ERROR")
        env, action = gymnasium.make("pixelprobe/LidarCar-v0", level=world, beams=beams), np.float32([1, 1])
        env.reset(seed=0)
        race(
            f"an environment step with {beams} beams",
            lambda env=env, action=action: any(env.step(action)[2:4]) and env.reset(),
            "ir-sim",
            lambda peer=peer: (peer.step(np.array([[0.5], [1.0]])), peer.get_lidar_scan()),
        )
        cars = gymnasium.make_vec("pixelprobe/LidarCar-v0", 256, level=world, beams=beams)
        cars.reset(seed=0)
        each = seconds(lambda cars=cars: cars.step(np.ones((256, 2), np.float32))) / 256
        print(f"| the same for each of 256 cars | {each * 1e6:.2f} µs | | |")


def scans(path: str) -> None:
    world = pp.World.open(path)
    places = [at for at in random.uniform(0, world.size, (200_000, 2)).tolist() if world.material_at(at) is None]
    poses = np.c_[places[:1000], random.uniform(0, 6.28, 1000)].astype(np.float32)
    whole = min(seconds(lambda: world.scan(poses)) for _ in range(5))
    # All that Python adds: converting the poses, and making an array for the ranges.
    added = min(seconds(lambda: (world.scan(poses, beams=1, reach=0), np.empty((1000, 1080), "f4"))) for _ in range(5))
    print(f"| 1,000 scans of 1,080 beams | {whole * 1e6:,.0f} µs | at most {added / whole:.1%} of it is Python's | |")


if __name__ == "__main__":
    print("| Work | pixelprobe | Peer | Ratio |\n|---|--:|---|--:|")
    frames()
    balls()
    environments()
    scans(sys.argv[1])
