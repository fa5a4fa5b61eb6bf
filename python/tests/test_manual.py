import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCKS = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)


@pytest.mark.parametrize("index", range(3))
def test_the_programs_of_the_manual_run(index):
    subprocess.check_call([sys.executable, "-c", BLOCKS[index]])


def test_the_pygame_example_rolls_its_ball_down_the_line():
    script = """import runpy, sys, pygame
frames = iter(range(120))
pygame.display.flip = lambda: next(frames, None) is None and pygame.event.post(pygame.Event(pygame.QUIT))
x, y = runpy.run_path(sys.argv[1])["ball"].position
sys.exit(not (x > 150 and abs(y + 8 - (120 + 0.35 * (x + 8))) < 16))"""
    example, unseen = ROOT / "python/examples/in_pygame.py", {**os.environ, "SDL_VIDEODRIVER": "dummy"}
    subprocess.check_call([sys.executable, "-c", script, example], env=unseen)
