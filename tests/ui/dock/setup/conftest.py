import pytest

from support.layers import box, layer_of
from support.panel import Planner


@pytest.fixture
def planner_with(tmp_path):
    planners = []

    def seat(*layers):
        planners.append(Planner(layers, tmp_path))
        return planners[-1]

    yield seat
    for planner in planners:
        planner.leave()


@pytest.fixture
def planner(planner_with):
    """A planner with roads, buildings at two dates, and a study area."""
    return planner_with(
        layer_of("roads", "LineString", [("LineString(0 0, 9 9)", "path")], ["highway:string"]),
        layer_of("rail", "LineString", ["LineString(0 9, 9 0)"]),
        layer_of("buildings 1956", "Polygon", [(box(1, 1, 2, 2), 1900)], ["when:integer"]),
        layer_of("buildings 2008", "Polygon", [box(1, 1, 2, 2)]),
        layer_of("town", "Polygon", [box(0, 0, 9, 9)]),
    )
