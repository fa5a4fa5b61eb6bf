"""The pointer digs for gold, and the arrow keys walk. F2 opens the inspector, and F7 steps back."""

import pixelprobe as pp


class Digger:
    def __init__(self) -> None:
        materials = {"hill": "green", "gold": "gold"}
        self.world = pp.World((320, 180), gravity=(0, 0.4), materials=materials, counters={"gold": 0})
        self.world.paint("hill", circle=(160, 330, 240))
        self.world.paint("gold", circle=(120, 150, 9))
        self.world.spawn(name="hero", rect=(156, 20, 8, 12), player=True, walk=True)

    def update(self, tick: pp.Tick) -> None:
        dug = self.world.carve(circle=(*tick.mouse, 12))
        self.world.set_counter("gold", self.world.counters["gold"] + dug.get("gold", 0))
        self.world.tick(tick)


pp.play(Digger(), title="digger")
