"""Large sets of blocks made directly, for the evolution stage's tests and benchmarks."""

import struct

import numpy as np

from urban_fabric.core.blocks.result import Blocks, Survey
from urban_fabric.core.geometry.qgs_geometry import from_wkb

from .layers import X0, Y0

SIDE = 100


def polygon(*rings):
    closed = [np.append(ring, ring[0]) + complex(X0, Y0) for ring in rings]
    body = b"".join(struct.pack("<I", len(ring)) + ring.tobytes() for ring in closed)
    return struct.pack("<BII", 1, 3, len(rings)) + body


def rectangle(width, height, spacing):
    across, up = np.arange(0, width, spacing), np.arange(0, height, spacing)
    top = width + 1j * height
    return np.concatenate([across, width + 1j * up, top - across, 1j * (height - up)])


def resurveyed(points, date, size):
    """Move points by up to 2 m, differently at each date, but not those on the town's edge."""
    x, y = points.real, points.imag
    inside = (np.minimum(x, y) > 0) & (np.maximum(x, y) < size)
    return points + inside * 1.4 * (np.sin(y / 37 + date * 2.1) + 1j * np.sin(x / 43 + date * 1.3))


def numbered(dates, size, random):
    numbers, surveys = {}, []
    for date, outlines in enumerate(dates):
        blocks = np.sort([numbers.setdefault(wkb, len(numbers)) for wkb in outlines])
        areas = np.array([from_wkb(wkb).area() for wkb in sorted(outlines, key=numbers.get)])
        measures = {"area": areas, "value": random.uniform(1, 2, len(blocks))}
        labels = tuple(f"C{code}" for code in random.integers(1, 4, len(blocks)))
        surveys.append(Survey(1950 + 2 * date, blocks, measures, labels))
    return Blocks("", polygon(rectangle(size, size, size)), tuple(numbers), tuple(surveys))


def metropolis(blocks, anew=False, dates=6):
    """A grid of winding streets, where a tenth of the cells are split or merged at each date."""
    random = np.random.default_rng(1)
    across = round((blocks / 1.2) ** 0.5)
    size, steps = across * SIDE, np.arange(across) * SIDE
    corners = (steps + 1j * steps[:, None]).ravel()
    whole, half = rectangle(SIDE, SIDE, 25), rectangle(SIDE / 2, SIDE, 25)
    split, town = np.zeros(len(corners), bool), []
    for date in range(dates):
        rings = []
        for origins, ring in (
            (corners[~split], whole),
            (np.append(corners[split], corners[split] + SIDE / 2), half),
        ):
            points = origins[:, None] + ring
            points = resurveyed(points, date, size) if anew else points
            rings += list(resurveyed(points, -1, size))
        town.append([polygon(ring) for ring in rings])
        split ^= random.random(len(split)) < 0.1
    return numbered(town, size, random)


def islands(across, vertices, anew=False, dates=3):
    """One vast polygon around round islands, of which a tenth come or go at each date."""
    random = np.random.default_rng(1)
    size, steps = across * SIDE, (np.arange(across) + 0.5) * SIDE
    centres = (steps + 1j * steps[:, None]).ravel()
    circle = 35 * np.exp(2j * np.pi * np.arange(vertices) / vertices)
    there, town = np.ones(len(centres), bool), []
    for date in range(dates):
        rings = centres[there, None] + circle
        rings = resurveyed(rings, date, size) if anew else rings
        town.append([polygon(rectangle(size, size, size), *rings), *map(polygon, rings)])
        there ^= random.random(len(there)) < 0.1
    return numbered(town, size, random)
