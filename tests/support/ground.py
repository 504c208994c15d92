"""Blocks built by hand, and a slow, obvious version of the method to check against."""

from itertools import product

import numpy as np
from qgis.core import QgsGeometry, QgsPointXY

from urban_fabric.core.blocks.result import Blocks, Survey
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.evolution.follow import follow_blocks
from urban_fabric.core.evolution.result import PathRule
from urban_fabric.core.evolution.sequences import list_histories
from urban_fabric.core.geometry.qgs_geometry import from_wkb, polygons_only, single_parts, to_wkb

from .layers import X0, Y0, box


def placed(shape):
    geometry = QgsGeometry.fromWkt(shape) if isinstance(shape, str) else QgsGeometry(shape)
    geometry.translate(X0, Y0)
    return to_wkb(geometry)


def blocks_of(*dates, area=None, row_by_row=False):
    """Number the blocks of each date: a shape, or (shape, class), or (shape, class, value)."""
    numbers, surveys = {}, []
    for index, rows in enumerate(dates):
        rows = [row if isinstance(row, tuple) else (row,) for row in rows]
        rows = [(*row, *("C1", np.nan)[len(row) - 1 :]) for row in rows]
        rows = sorted((numbers.setdefault(placed(row[0]), len(numbers)), *row[1:]) for row in rows)
        outlines = [*numbers]
        measures = {
            "area": np.array([max(from_wkb(outlines[row[0]]).area(), 0) for row in rows]),
            "value": np.array([row[2] for row in rows], float),
        }
        blocks = np.array([row[0] for row in rows], np.int64)
        surveys.append(Survey(2000 + 10 * index, blocks, measures, tuple(row[1] for row in rows)))
    if area is None:
        whole = to_wkb(QgsGeometry.unaryUnion([from_wkb(wkb) for wkb in numbers]))
    else:
        whole = placed(area)
    return Blocks("", whole, tuple(numbers), tuple(surveys), row_by_row=row_by_row)


def labels_of(blocks):
    return [survey.labels for survey in blocks.surveys]


def histories_of(blocks, rule=PathRule.SAME_GROUND, tolerance=None):
    """Give {sequence as text: (paths, hectares)}."""
    evolution = follow_blocks(blocks, tolerance, SILENT)
    found = list_histories(evolution, labels_of(blocks), rule, SILENT)
    rows = zip(found.sequences, found.paths, found.hectares.round(4).tolist())
    return {">".join(sequence): (paths, hectares) for sequence, paths, hectares in rows}


def amounts(evolution, kind):
    return {each.date: each.amount for each in evolution.findings if each.kind == kind}


def grid(columns, rows, side=100):
    cells = product(range(0, columns * side, side), range(0, rows * side, side))
    return [box(x, y, x + side, y + side) for x, y in cells]


def figure_5():
    b3 = (box(200, 0, 300, 200), "C3")
    return blocks_of(
        [(box(0, 0, 300, 200), "C1")],
        [(box(0, 0, 200, 200), "C1"), b3],
        [(box(0, 0, 200, 100), "C1"), (box(0, 100, 200, 200), "C5"), b3],
        [(box(0, 0, 200, 200), "C7"), b3],
        [(box(0, 0, 300, 200), "C3")],
    )


def random_town(seed, dates=4, sites=25, gaps=False, side=500):
    """Give Voronoi blocks per date, whose sites come, go and are sometimes all surveyed anew."""
    random = np.random.default_rng(seed)
    frame = QgsGeometry.fromWkt(box(0, 0, side, side))
    points, town = random.uniform(0, side, (sites, 2)), []
    for _ in range(dates):
        points = np.vstack([points[1:], random.uniform(0, side, (2, 2))])
        points += random.normal(0, random.choice([0, 3]), points.shape)
        seeds = QgsGeometry.fromMultiPointXY([QgsPointXY(*point) for point in points])
        cells = [
            cell.intersection(frame) for cell in seeds.voronoiDiagram(frame).asGeometryCollection()
        ]
        cells = [cell.snappedToGrid(1e-6, 1e-6) for cell in cells if cell.area() > 0]
        kept = [cell for cell in cells if not gaps or random.random() > 0.15]
        town.append([(cell, f"C{random.integers(1, 4)}") for cell in kept])
    return town, frame


def holds_disc(shape, width):
    radius, shape = width / 2 - 0.001, polygons_only(shape)
    if shape.area() < np.pi * radius**2:
        return False
    return shape.buffer(-radius, 8).area() > 0 or shape.poleOfInaccessibility(0.1)[1] >= radius


def naive_ground(blocks, tolerance):
    """Overlay everything with everything, and shrink each result: {path: hectares}."""
    area, pieces = from_wkb(blocks.area), None
    for survey in blocks.surveys:
        shapes = dict(enumerate(from_wkb(blocks.outlines[number]) for number in survey.blocks))
        shapes[-1] = area.difference(QgsGeometry.unaryUnion(list(shapes.values())))
        pairs = product((pieces or {(): area}).items(), shapes.items())
        pieces = {(*path, row): one.intersection(other) for (path, one), (row, other) in pairs}
        pieces = {path: piece for path, piece in pieces.items() if piece.area() > 0}
    return {
        path: piece.area() / 10_000
        for path, piece in pieces.items()
        if max(path) >= 0 and holds_disc(piece, tolerance)
    }


def brick_town(seed, gaps, turn, dates=4, side=10):
    """Give crooked blocks on a lattice, turned so that rounding parts the edges that they share."""
    random = np.random.default_rng(seed)
    cells = [QgsGeometry.fromWkt(cell) for cell in grid(side, side, 40)]
    owners, town = random.integers(0, 5, side * side), []
    for _ in range(dates):
        owners = np.where(random.random(side * side) < 0.2, random.permutation(owners), owners)
        groups = ([cells[i] for i in np.flatnonzero(owners == k)] for k in range(gaps, 5))
        merged = (QgsGeometry.unaryUnion(group).simplify(0.1) for group in groups)
        town.append([part for each in merged for part in single_parts(each)])
    frame = QgsGeometry.fromWkt(box(0, 0, 40 * side, 40 * side))
    for shape in (frame, *(shape for shapes in town for shape in shapes)):
        shape.rotate(turn, QgsPointXY(0, 0))
    return town, frame
