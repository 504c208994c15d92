import pytest

from support.blocks import build, line, polygons, roads, square_area
from support.layers import X0, Y0, box
from urban_fabric.core.inputs.choices import Role

HOUSE, ELSEWHERE = box(20, 20, 40, 30), box(150, 150, 160, 160)


def changes(before, after, *others):
    houses = [polygons(Role.BUILDINGS, ELSEWHERE, *s, date=d) for d, s in ((1, before), (2, after))]
    return build(
        square_area(), roads(line(0, 100, 200, 100)), *houses, *others, built_up_edge=False
    ).building_changes


@pytest.mark.parametrize(
    ("before", "after", "footprints"),
    [
        ([HOUSE], [HOUSE], []),
        ([], [HOUSE], [200]),
        ([HOUSE], [], [-200]),
        ([HOUSE], [box(22, 21, 41, 32)], []),
        ([box(20, 20, 26, 26)], [box(27, 20, 33, 26)], []),
        ([HOUSE], [box(20, 20, 25, 30), box(25, 20, 32, 30), box(32, 20, 40, 30)], []),
        ([box(21, 21, 31, 31), box(31, 21, 41, 31)], [HOUSE], []),
        ([HOUSE], [box(10, 10, 60, 50)], [-200, 2000]),
        ([HOUSE], [HOUSE, box(40, 20, 45, 30)], [50]),
        ([], [HOUSE, box(40, 20, 45, 30)], [50, 200]),
        ([HOUSE], [box(70, 20, 90, 30)], [-200, 200]),
        ([], [box(300, 20, 320, 30)], []),
        ([HOUSE], [HOUSE, box(20, 20, 30, 30)], []),
    ],
)
def test_only_real_changes_count(before, after, footprints):
    assert sorted(changes(before, after).footprint) == pytest.approx(footprints)


@pytest.mark.parametrize("shift", [3, 8, 14])
def test_a_shifted_survey_shows_only_the_new_house(shift):
    plots = [(x, y) for x in (10, 37, 70, 96, 130) for y in (10, 42, 68, 110)]

    def houses(by):
        return [box(x + by, y, x + by + 8 + x % 5, y + 8 + y % 7) for x, y in plots]

    assert changes(houses(0), [*houses(shift), box(20, 160, 30, 170)]).footprint.tolist() == [100]


def test_a_change_knows_its_date_its_place_and_the_blocks_under_it():
    found = changes([], [HOUSE], roads(line(0, 50, 200, 50), date=2))
    place = found.x[0] - X0, found.y[0] - Y0
    assert (found.dates[0], place, found.before[0], found.after[0]) == (2, (30, 25), 1, 2)
