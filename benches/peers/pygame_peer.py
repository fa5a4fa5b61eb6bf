"""pygame-ce's side of the sweep and carve rows.

Reads one line of moves, then for each further line makes them all and prints the milliseconds and the free steps.
"""

import ctypes
import json
import subprocess
import sys
from time import perf_counter

import pygame

vendor, carving = sys.argv[1], sys.argv[2] == "carve"
moves = json.loads(input())
pictures = [pygame.image.load(f"{vendor}/{name}.png") for name in ("terrain", "body", "hole")]
terrain, body, hole = map(pygame.mask.from_surface, pictures)


def routine(name):
    """The address of a C routine that the extension does not export."""
    path = pygame.mask.__file__
    symbols = [line.split() for line in subprocess.check_output(["nm", "--defined-only", path], text=True).splitlines()]
    offsets = {symbol: int(offset, 16) for offset, _, symbol in symbols}
    known = ctypes.cast(ctypes.CDLL(path).PyInit_mask, ctypes.c_void_p).value
    return ctypes.c_void_p(known - offsets["PyInit_mask"] + offsets[name])


def bits(mask):
    """A Mask's first field is its C bitmask."""
    return ctypes.c_void_p.from_address(id(mask) + object.__basicsize__)


def draw_holes(picture, radius):
    circle, start = pygame.draw.circle, perf_counter()
    for center in centers:
        circle(picture, 0, center, radius)
    return perf_counter() - start


routines = routine("bitmask_overlap"), routine("bitmask_erase")
sweep_all = ctypes.CDLL(f"{vendor}/pygame_loop.so").sweep_all
packed = (ctypes.c_int * (7 * len(moves)))(*(number for move in moves for number in move))
radius = hole.get_size()[0] // 2
centers = [(move[5] + radius, move[6] + radius) for move in moves]

for _ in sys.stdin:
    ground, seconds = terrain, 0
    if carving:
        ground, picture = terrain.copy(), pictures[0].copy()
        # A radius of 0 draws nothing, so what it costs is Python's share.
        seconds = draw_holes(picture, radius) - draw_holes(picture, 0)
    arguments = *routines, bits(ground), bits(body), bits(hole) if carving else None, packed, len(moves)
    start = perf_counter()
    steps = sweep_all(*arguments)
    print((seconds + perf_counter() - start) * 1e3, steps, flush=True)
