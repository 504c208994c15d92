"""Links, paths and histories.

The peer is the same job in geopandas: overlay each date with the next for the links, and the
pieces with the next date for the paths, then shrink each result to drop the slivers.
"""

import geopandas as gpd
import numpy as np
import shapely
from measure import against, timed, within

from support.ground import labels_of
from support.metropolis_blocks import islands, metropolis
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.evolution.episodes import DEFAULT_DELTA, find_episodes
from urban_fabric.core.evolution.follow import follow_blocks
from urban_fabric.core.evolution.graph import lineage
from urban_fabric.core.evolution.neighbours import find_neighbours
from urban_fabric.core.evolution.result import PathRule
from urban_fabric.core.evolution.sequences import list_histories

BLOCKS = 25_000
TOLERANCE = 10


def wide_overlaps(one, other):
    both = gpd.overlay(one, other, keep_geom_type=True, make_valid=False)
    both = both[both.area >= np.pi * (TOLERANCE / 2) ** 2]
    return both[~both.buffer(-TOLERANCE / 2, 4).is_empty]


def with_geopandas(blocks):
    outlines = shapely.from_wkb(np.array(blocks.outlines, object))
    frames = [
        gpd.GeoDataFrame({f"row{index}": range(len(s.blocks))}, geometry=outlines[s.blocks])
        for index, s in enumerate(blocks.surveys)
    ]
    links = [wide_overlaps(*pair) for pair in zip(frames, frames[1:])]
    pieces = links[0]
    for frame in frames[2:]:
        pieces = wide_overlaps(pieces, frame)
    return sum(map(len, links)), pieces.sort_values([f"row{i}" for i in range(len(frames))])


def follow(blocks):
    return timed(lambda: follow_blocks(blocks, None, SILENT))


def rows():
    for anew, how, goal in ((False, "a tenth changing", 3), (True, "each surveyed anew", 2)):
        blocks = metropolis(BLOCKS, anew)
        ours, evolution = follow(blocks)
        peer, (links, pieces) = timed(lambda blocks=blocks: with_geopandas(blocks))
        assert links == len(evolution.links.kinds)
        assert np.array_equal(pieces.drop(columns="geometry"), evolution.paths)
        assert np.allclose(pieces.area / 10_000, evolution.hectares)
        work = f"Links and paths, {BLOCKS:,} blocks at six dates, {how}"
        yield against(work, ours, "geopandas", peer, goal)
    yield within(f"The same, {BLOCKS // 10:,} blocks", follow(metropolis(BLOCKS // 10, True))[0])

    labels, neighbours = labels_of(blocks), find_neighbours(blocks, SILENT)
    quick = {
        "Histories, same ground": (list_histories, evolution, labels, PathRule.SAME_GROUND, SILENT),
        "Histories, all paths": (list_histories, evolution, labels, PathRule.ALL_PATHS, SILENT),
        "One block's lineage": (lineage, evolution, 0, 0),
        "Neighbours": (find_neighbours, blocks, SILENT),
        "Episodes": (find_episodes, blocks, evolution, "value", DEFAULT_DELTA, SILENT, neighbours),
    }
    for name, call in quick.items():
        yield within(f"{name}, {BLOCKS:,} blocks", timed(lambda c=call: c[0](*c[1:]), 3)[0])

    vast = follow(islands(158, 40, dates=2))[0]
    yield within("Two dates of a polygon of a million vertices that touches 25,000 others", vast)
