import copy
import json
import math
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import pixelprobe as pp

ROOT = Path(__file__).parents[2]


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "pixelprobe", *arguments], capture_output=True, text=True, check=False)


def wall():
    world = pp.World((200, 100), materials={"wall": (255, 255, 0)})
    world.paint("wall", rect=(150, 0, 1, 100))
    return world, world.spawn(name="box", rect=(10, 10, 20, 20), velocity=(7, 0), on={"wall": "stop"})


@pytest.mark.parametrize("name", ["balls", "cave", "artillery", "flappy"])
def test_a_world_does_what_the_command_prints(name):
    output = command("run", name, "--headless", "--ticks", "200", "--seed", "3", "--format", "json").stdout
    *lines, end = map(json.loads, output.splitlines())
    world = pp.World.open(name, seed=3)
    events = [(event.kind, event.mover, event.other) for _ in range(200) for event in world.tick()]
    assert events == [(line["event"], line.get("mover"), line.get("with")) for line in lines]
    assert world.positions.tolist() == [mover["position"] for mover in end["movers"]]


def test_the_command_has_its_exit_statuses():
    assert [command(*words.split()).returncode for words in ("list", "run no.toml", "frob")] == [0, 1, 2]


def test_a_mover_stops_at_paint_and_goes_on_once_that_is_carved():
    world, box = wall()
    (hit,) = [event for _ in range(30) for event in world.tick()]
    assert (hit.kind, hit.mover, hit.other, hit.at, hit.normal) == ("hit", "box", "wall", (150, 10), (-1, 0))
    assert box.position == (130, 10) and box == world.mover("box")
    assert world.carve(rect=(0, 0, 200, 40)) == {"wall": 40}
    box.on(edge="vanish")
    world.velocities = [[100, 0]]
    assert [event.kind for event in world.tick()][-1] == "vanish" and not box.exists
    with pytest.raises(pp.Error, match="no longer"):
        _ = box.position
    frame = world.render()
    assert frame.shape == (100, 200, 4) and frame[50, 150].tolist() == [255, 255, 0, 255]


def test_keys_rules_and_counters():
    rules = [
        {"when": {"key": "Space"}, "do": {"add": {"taps": 1}}},
        {"when": {"counter": "taps", "at_least": 5}, "do": {"end": "{taps} taps"}},
    ]
    world = pp.World((99, 99), counters={"taps": 0}, rule=rules)
    hero = world.spawn(sprite=np.full((4, 6, 3), 200, np.uint8), at=(0, 0), player=np.True_, speed=np.int64(3))
    world.advance(10, ["Right", "Space"])
    assert (hero.rect, world.counters) == ((30, 0, 6, 4), {"taps": 1})
    world.set_counter("taps", 5)
    assert [event.text for event in world.tick()] == ["5 taps"] == [world.ending]


def test_arrays_are_sprites_within_draws_and_movers_too():
    post, box = np.full((20, 1, 3), (255, 0, 0), np.uint8), np.full((2, 3, 3), 200, np.uint8)
    movers = [{"name": "box", "sprite": box, "at": (0, 5), "velocity": (90, 0)}]
    world = pp.World((99, 20), materials={"post": "red"}, draw={"sprite": post, "at": (50, 0)}, mover=movers)
    assert [event.other for event in world.tick()] == ["post"]
    assert world.mover("box").rect == (47, 5, 3, 2) and movers[0]["sprite"] is box


def test_movers_may_come_from_any_iterable_and_one_that_is_no_table_is_refused():
    world = pp.World((99, 20), mover=({"rect": (x, 0, 2, 2)} for x in (0, 10, 20)))
    assert world.positions[:, 0].tolist() == [0, 10, 20]
    with pytest.raises(pp.Error, match="integer"):
        pp.World((99, 20), mover=[7])


def test_the_art_of_a_draw_is_a_switch_and_no_picture():
    posts = [{"rect": (x, 0, 1, 9), "color": "red", "art": x == 2} for x in (2, 5)]
    world = pp.World((9, 9), materials={"post": "red"}, draw=posts)
    assert [world.material_at((x, 4)) for x in (2, 5)] == [None, "post"]


def advanced(world):
    world.advance(5)
    return world.fingerprint, world.scan(np.full((40, 3), 5)).sum()


def test_copies_pickles_saves_and_processes_go_on_alike(tmp_path):
    world = pp.World.open("crowd")
    advanced(world)
    world.save(tmp_path / "save")
    others = [copy.copy(world), pickle.loads(pickle.dumps(world)), pp.World.load(tmp_path / "save")]
    # A forked child has none of the threads that this process has used.
    with multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn").Pool(2) as pool:
        results = pool.map_async(advanced, [world] * 2).get(60)
    assert results + [advanced(other) for other in others] == [advanced(world)] * 5

    twin, box = copy.deepcopy(original := wall())
    twin.tick()
    assert (box.position, original[1].position) == ((17, 10), (10, 10))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda world: setattr(world, "positions", np.zeros((2, 2))), "1 movers"),
        (lambda world: setattr(world, "positions", np.zeros(2)), "shape"),
        (lambda world: setattr(world, "velocities", [[math.nan, 0]]), "not finite"),
        (lambda world: setattr(world, "velocities", [[1e9, 0]]), "limit"),
        (lambda world: world.scan(np.zeros((1, 2))), "shape"),
        (lambda world: world.scan([[1, 1, math.inf]]), "not finite"),
        (lambda world: world.scan([[1, 1, 0]], beams=10**12), "beams"),
        (lambda world: world.scan([[1, 1, 0]], reach=-1), "reach"),
        (lambda world: world.tick(["Spcae"]), "Spcae.*Space"),
        (lambda world: world.material_at((1, 2, 3, 4)), "expected 2 numbers"),
        (lambda world: world.spawn(rect=(0, 0, 1, 1), velocty=(1, 0)), "velocity"),
        (lambda world: world.spawn(rect=(0, 0, 1, 1), on={"wal": "stop"}), "wall"),
        (lambda world: world.spawn(rect=(0, 0, 1, 1), name="box"), "box"),
        (lambda world: world.paint("lava", rect=(0, 0, 1, 1)), "lava"),
        (lambda world: world.mover("box").on(wall="hop"), "hop"),
        (lambda world: world.render((0, 0, 10**6, 10**6)), "too large"),
        (lambda world: pp.World((10**5, 10**5)), "too large"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, words):
    world, _ = wall()
    before = world.fingerprint
    with pytest.raises(pp.Error, match=words):
        call(world)
    assert world.fingerprint == before


def test_a_missing_file_raises_what_open_would():
    with pytest.raises(FileNotFoundError, match="absent.toml"):
        pp.World.open(Path("absent.toml"))


def test_a_long_call_lets_other_threads_run_and_answers_ctrl_c():
    world = pp.World.open("balls")
    # The timer's thread could not run if the call held the GIL.
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        world.advance(10**15)
    assert world.ticks > 0


def test_a_python_game_runs_with_the_flags_of_the_program(tmp_path):
    (tmp_path / "input").write_text("format = 2\nticks = 60\ninputs = [{ tick = 0, mouse = [120, 150] }]")
    example = [sys.executable, ROOT / "python/examples/digger.py", "--headless", "--format", "json"]
    output = subprocess.check_output([*example, "--replay", tmp_path / "input"], text=True)
    assert json.loads(output.splitlines()[-1])["counters"]["gold"] == pp.Body.circle(9).area

    class Broken:
        world = wall()[0]

        def update(self, tick):
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        pp.play(Broken(), flags=["--headless"])
    pp.play(wall()[0], flags=["--headless", "--ticks", "30", "--png", str(tmp_path / "end.png")])
    assert pp.World(level=tmp_path / "end.png").render()[20, 149].tolist() == [255] * 4


def test_importing_it_needs_neither_pygame_nor_gymnasium():
    script = "import sys, pixelprobe; sys.exit('pygame' in sys.modules or 'gymnasium' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", script]) == 0


def test_an_array_is_a_level_on_which_a_knocked_walker_regains_its_pace():
    level = np.full((60, 400, 3), 255, np.uint8)
    level[40:] = 0
    world = pp.World(level=level, gravity=(0, 0.3), materials={"ground": "black"})
    walker = world.spawn(rect=(10, 32, 4, 8), walk=True)
    walker.walk(1)
    world.advance(20)
    assert walker.position == (30, 32)
    walker.velocity = (-4, 0)
    world.advance(3)
    assert walker.position[0] < 25
    world.advance(30)
    assert walker.velocity == (1, 0)
    with pytest.raises(TypeError, match="a key is a name"):
        world.tick(keys=[7])
