import numpy as np
import pytest
from qgis.core import QgsGeometry

from support.layers import box
from urban_fabric.core.geometry.qgs_geometry import (
    boxes_of,
    from_wkb,
    polygons_only,
    prepared,
    to_wkb,
)
from urban_fabric.core.geometry.rtree import overlapping_boxes


@pytest.mark.parametrize("count", [0, 1, 8, 9, 700, 20_000])
@pytest.mark.parametrize("margin", [0, 3])
def test_box_search_equals_trying_every_pair(count, margin):
    random = np.random.default_rng(count)
    corners = random.integers(0, 200, (300 + count, 2))
    boxes = np.hstack([corners, corners + random.pareto(1, corners.shape).round()])
    first, second = boxes[:300], boxes[300:]
    meet = (first[:, None, :2] <= second[:, 2:] + margin) & (
        second[:, :2] <= first[:, None, 2:] + margin
    )
    found = sorted(zip(*overlapping_boxes(first, second, margin)))
    assert found == list(zip(*np.nonzero(meet.all(2))))


def test_only_polygons_are_kept_of_a_collection():
    mixed = QgsGeometry.fromWkt(f"GeometryCollection(Point(5 5), {box(0, 0, 2, 3)})")
    kept = from_wkb(to_wkb(polygons_only(mixed)))
    assert boxes_of([kept]).tolist() == [[0, 0, 2, 3]]
    assert polygons_only(QgsGeometry.fromWkt("LineString(0 0, 1 1)")).isEmpty()


def test_a_prepared_geometry_answers_predicates():
    outer, inner = QgsGeometry.fromWkt(box(0, 0, 9, 9)), QgsGeometry.fromWkt(box(1, 1, 2, 2))
    assert prepared(outer).contains(inner.constGet())
