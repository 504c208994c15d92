"""Cluster colours that readers with a colour-vision deficiency can tell apart."""

from __future__ import annotations

import colorsys
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from .arrays import Floats

PALETTE = (
    *("#d55e00", "#332288", "#e69f00", "#009e73", "#cc79a7"),
    *("#882255", "#f0e442", "#8c510a", "#0072b2", "#56b4e9"),
)
"""From Okabe and Ito, Paul Tol and ColorBrewer. Blues come last, since on a map they mean water."""
PALE_PALETTE = ("#d7e8c4", "#b9d7f2", "#f3cfa4", "#faf6b8", "#c3b3ec", "#f8d0d0", "#f3e8f8")
LEFT_OUT = "#b4b4b4"

# Normal sight, then Machado, Oliveira and Fernandes's (2009) protanopia and deuteranopia.
_SIGHTS = np.array(
    [
        np.eye(3),
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    ]
)
# From linear sRGB to Björn Ottosson's Oklab, where distance follows what the eye sees.
_TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]])
_TO_OKLAB = np.array(
    [[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]
)


def contrast(first: Sequence[str], second: Sequence[str]) -> Floats:
    """Give each pair's Oklab distance, for the kind of sight that finds it smallest."""
    a, b = (np.array([_seen(colour) for colour in side]) for side in (first, second))
    return np.linalg.norm(a[:, None] - b[None], axis=3).min(axis=2)


def most_distinct(candidates: Sequence[str], taken: Sequence[str]) -> str:
    """Pick the candidate that is farthest from every colour on the map."""
    return candidates[int(contrast(candidates, [*taken, LEFT_OUT]).min(axis=1).argmax())]


def most_like(colour: str, candidates: Sequence[str]) -> str:
    """Pick the candidate that looks most like a pale version of `colour`."""
    target = _seen(shade(colour, 0.83))[0]
    return min(candidates, key=lambda other: float(np.linalg.norm(_seen(other)[0] - target)))


@lru_cache(maxsize=1024)
def shades(colour: str, pale: bool) -> tuple[str, ...]:
    """List colours of the same family, all pale or all strong."""
    levels = (0.8, 0.85, 0.91) if pale else (0.2, 0.29, 0.38, 0.48, 0.58, 0.66)
    return tuple(shade(colour, level, turn) for turn in (0, -0.045, 0.045) for level in levels)


def shade(colour: str, lightness: float, turn: float = 0.0) -> str:
    """Give a colour another lightness, and turn its hue by a fraction of the circle."""
    hue, _, saturation = colorsys.rgb_to_hls(*_channels(colour))
    rgb = colorsys.hls_to_rgb((hue + turn) % 1, lightness, min(saturation, 0.75))
    return "#" + bytes(round(255 * channel) for channel in rgb).hex()


def _channels(colour: str) -> list[float]:
    return [channel / 255 for channel in bytes.fromhex(colour[1:])]


@lru_cache(maxsize=16384)
def _seen(colour: str) -> Floats:
    linear = np.array(_channels(colour)) ** 2.2
    return np.cbrt(np.clip(_SIGHTS @ linear, 0, 1) @ _TO_CONES.T) @ _TO_OKLAB.T
