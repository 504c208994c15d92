"""Cluster colours that readers with a colour-vision deficiency can tell apart."""

from __future__ import annotations

import colorsys
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from .arrays import Floats

PALETTE = (
    *("#e66100", "#5d3a9b", "#ffb000", "#d67ab1", "#a50f15"),
    *("#fbe77a", "#2b1624", "#8d6fd1", "#d9c2f0"),
)
"""For changes of unknown meaning. There is no green or blue, which say nature and water."""
OTHER_CHANGES = "#7d7468"
LEFT_OUT = "#e3e3e3"
UNDATED = "#c9c4bb"
MIN_CONTRAST = 0.07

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


def distinct_shade(colour: str, is_pale: bool, taken: Sequence[str]) -> str:
    """Give the shade nearest to a colour that all can tell from those taken, or else the best."""
    candidates = (colour, *shades(colour, is_pale))
    if not taken:
        return colour
    apart = np.minimum(contrast(candidates, taken).min(axis=1), MIN_CONTRAST)
    return candidates[int(np.lexsort((contrast(candidates, [colour])[:, 0], -apart))[0])]


def pale(colour: str) -> str:
    """Give a class's colour as it is for ground that did not change."""
    _, lightness, _ = colorsys.rgb_to_hls(*_channels(colour))
    return shade(colour, 0.8 + 0.145 * lightness, saturation=0.5)


@lru_cache(maxsize=1024)
def shades(colour: str, is_pale: bool) -> tuple[str, ...]:
    """List colours of the same family, all pale or all strong."""
    levels = (0.8, 0.85, 0.91) if is_pale else (0.2, 0.29, 0.38, 0.48, 0.58, 0.66)
    return tuple(shade(colour, level, turn) for turn in (0, -0.025, 0.025) for level in levels)


def shade(colour: str, lightness: float, turn: float = 0.0, saturation: float = 0.75) -> str:
    """Give a colour another lightness, and turn its hue by a fraction of the circle."""
    hue, _, own = colorsys.rgb_to_hls(*_channels(colour))
    rgb = colorsys.hls_to_rgb((hue + turn) % 1, lightness, min(own, saturation))
    return _written(rgb)


def ramp(stops: Sequence[str], count: int) -> list[str]:
    """Spread colours evenly along a ramp. A single one is its middle."""
    places = np.linspace(0, 1, count) if count > 1 else np.full(count, 0.5)
    channels = np.transpose([_channels(stop) for stop in stops])
    mixed = [np.interp(places, np.linspace(0, 1, len(stops)), channel) for channel in channels]
    return [_written(rgb) for rgb in np.transpose(mixed).tolist()]


def _written(rgb: Sequence[float]) -> str:
    return "#" + bytes(round(255 * channel) for channel in rgb).hex()


def _channels(colour: str) -> list[float]:
    return [channel / 255 for channel in bytes.fromhex(colour[1:])]


@lru_cache(maxsize=16384)
def _seen(colour: str) -> Floats:
    linear = np.array(_channels(colour)) ** 2.2
    return np.cbrt(np.clip(_SIGHTS @ linear, 0, 1) @ _TO_CONES.T) @ _TO_OKLAB.T
