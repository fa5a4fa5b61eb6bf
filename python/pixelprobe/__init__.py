"""What you draw is what you hit.

`Probe` collides with the pixels of a pygame surface or a NumPy array. `World` moves things over painted scenery and
scans it by lidar, and `Map` does that in metres. `pixelprobe.gym` has an environment for Gymnasium.
"""

from pixelprobe._core import (
    Body,
    Error,
    Event,
    Hit,
    Map,
    Mover,
    Probe,
    Slider,
    Sweep,
    Sweeps,
    Tick,
    World,
    __version__,
    play,
)

__all__ = [
    "Body",
    "Error",
    "Event",
    "Hit",
    "Map",
    "Mover",
    "Probe",
    "Slider",
    "Sweep",
    "Sweeps",
    "Tick",
    "World",
    "__version__",
    "play",
]
