"""What is measured on a block and its buildings, for a model to tell its class."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsGeometry

from ...common.arrays import Floats
from ...common.i18n import tr_noop
from ...common.progress import Progress
from ...common.ragged import offsets, sums
from ...geometry.apportioning import Apportionment
from ...geometry.geometry_array import GeometryArray
from ...geometry.hulls import hull_figures
from ...geometry.inscribed_circle import widths
from ...geometry.measurement import areas, boxes, lengths
from ...geometry.qgs_geometry import from_wkb, prepared
from ...geometry.rtree import overlapping_boxes
from ...geometry.wkb import write_polygons
from .merged_buildings import MergedBuildings

MEASURES = {
    "density": tr_noop("Built share"),
    "buildings": tr_noop("Number of buildings"),
    "house_share": tr_noop("Share of houses"),
    "flats_share": tr_noop("Share of flats"),
    "activity_share": tr_noop("Share of business and facilities"),
    "adjoining_share": tr_noop("Share of adjoining buildings"),
    "dwellings": tr_noop("Number of dwellings"),
    "floor_area": tr_noop("Floor area (m²)"),
    "built_up": tr_noop("Built-up ground"),
    "undated": tr_noop("Built at an unknown date"),
    "bare": tr_noop("Street block with no building at any date"),
    "area": tr_noop("Block area (m²)"),
    "elongation": tr_noop("Block's breadth over its length"),
    "convexity": tr_noop("Block's convexity"),
    "width": tr_noop("Block width, up to 50 m"),
    "roundabout": tr_noop("Island of a roundabout"),
    "size_mean": tr_noop("Mean building footprint (m²)"),
    "size_sd": tr_noop("Spread of building footprints (m²)"),
    "size_min": tr_noop("Smallest building footprint (m²)"),
    "size_max": tr_noop("Largest building footprint (m²)"),
    "size_median": tr_noop("Median building footprint (m²)"),
    "elongation_mean": tr_noop("Buildings' mean breadth over length"),
    "elongation_sd": tr_noop("Spread of buildings' breadth over length"),
    "convexity_mean": tr_noop("Buildings' mean convexity"),
    "convexity_sd": tr_noop("Spread of buildings' convexity"),
    "large_share": tr_noop("Share of larger-than-average buildings"),
    "open_space": tr_noop("Share of open ground"),
    "water": tr_noop("Share of water"),
    "value": tr_noop("Value"),
}

_WIDEST = 50.0
_ROUNDNESS = 0.9
"""4πA/P² is 1 for a disc, 0.91 for a regular hexagon and 0.79 for a square."""
_LARGEST_ISLAND = 8_000.0
_CLEARING = 20.0
_APRONS_AT_ONCE = 500
_EQUAL = 1e-4
"""Footprints within this share of the mean are as large as it, in any CRS."""


def shape_measures(outlines: GeometryArray, progress: Progress) -> dict[str, Floats]:
    """Measure area, elongation and convexity."""
    area = outlines.in_pieces(areas, progress)
    hull, elongation = outlines.in_pieces(hull_figures, progress).T
    return {"area": area, "elongation": elongation, "convexity": np.minimum(area / hull, 1)}


def street_measures(outlines: GeometryArray, progress: Progress) -> dict[str, Floats]:
    """Measure what tells a piece of road or railway from a block: its width, or its roundness."""
    area, perimeter = (outlines.in_pieces(figure, progress) for figure in (areas, lengths))
    island = (4 * np.pi * area > _ROUNDNESS * perimeter**2) & (area < _LARGEST_ISLAND)
    return {"width": widths(outlines, _WIDEST, progress), "roundabout": island.astype(float)}


def building_measures(
    buildings: MergedBuildings, parts: Apportionment, footprints: Floats, block_areas: Floats
) -> dict[str, Floats]:
    """Sum up the buildings of each block. With none, all but their count and density are NaN.

    A footprint counts towards each block's density by its part, less what its neighbours overlap.
    """
    block, size = buildings.block, buildings.size
    count = np.bincount(block, minlength=len(block_areas))
    divisor = np.where(count > 0, count, np.nan)

    def mean(values: Floats) -> Floats:
        return sums(block, values, len(count)) / divisor

    def spread(values: Floats) -> Floats:
        return np.sqrt(mean((values - mean(values)[block]) ** 2))

    by_size = np.append(np.sort(block + 1j * size).imag, np.nan)

    def ranked(rank: np.ndarray) -> Floats:
        return by_size[np.where(count > 0, offsets(count)[:-1] + rank, -1)]

    member = buildings.of_footprint
    drawn = sums(member + 1, footprints, len(size) + 1)[1:]
    net = np.append(size / np.maximum(drawn, 1e-9), 1)[member[parts.polygon]]
    large = size * len(size) > size.sum() * (1 + _EQUAL)
    return {
        "buildings": count.astype(float),
        "density": np.minimum(sums(parts.tile, parts.area * net, len(count)) / block_areas, 1),
        "size_mean": mean(size),
        "size_sd": spread(size),
        "size_min": ranked(count * 0),
        "size_max": ranked(count - 1),
        "size_median": ranked(count // 2),
        "elongation_mean": mean(size * buildings.elongation) / mean(size),
        "elongation_sd": spread(buildings.elongation),
        "convexity_mean": mean(buildings.convexity),
        "convexity_sd": spread(buildings.convexity),
        "large_share": mean(large.astype(float)),
    }


def open_space(blocks: GeometryArray, footprints: GeometryArray, progress: Progress) -> Floats:
    """Give the share of each block that is over 20 m from its edge and from any building."""
    rows, near = overlapping_boxes(boxes(blocks), boxes(footprints), 0, progress)
    bounds = np.searchsorted(rows, np.arange(len(blocks) + 1))

    def share(row: int) -> float:
        block = from_wkb(write_polygons(blocks.between(slice(row, row + 1)))[0])
        core = block.buffer(-_CLEARING, 8)
        if core.isEmpty():
            return 0.0
        engine, aprons = prepared(block), []
        for wkb in write_polygons(footprints.take(near[bounds[row] : bounds[row + 1]])):
            progress.check()
            footprint = from_wkb(wkb)
            if engine.intersects(footprint.constGet()):
                aprons.append(footprint.buffer(_CLEARING, 8))
        for start in range(0, len(aprons), _APRONS_AT_ONCE):
            progress.check()
            core = core.difference(QgsGeometry.unaryUnion(aprons[start : start + _APRONS_AT_ONCE]))
        return max(core.area(), 0) / block.area()

    return np.array([share(row) for row in progress.each(range(len(blocks)), len(blocks))])
