"""What stands where and when, on a plan of straight lines centred on the market cross."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from . import layouts
from .layouts import Footprint
from .plots import NEVER, Plot, Way, cut, unit

DATES = (1956, 1966, 1976, 1989, 2002, 2008)
BYPASS_OPENS = DATES.index(1989)
_STREET_CLOSES = DATES.index(1976)

Layout = Callable[[Plot, Random], list[Footprint]]

_FIELD_AREA = 85_000
_RENEWALS: dict[Layout | None, tuple[Layout, ...]] = {
    layouts.houses: (layouts.houses, layouts.villas_and_flats, layouts.town_houses),
    layouts.villas_and_flats: (layouts.slabs, layouts.town_houses),
    layouts.town_houses: (layouts.town_houses, layouts.terraces, layouts.slabs),
    layouts.terraces: (layouts.terraces,),
}


@dataclass(frozen=True)
class Quarter:
    """A kind of ground: its largest block, and what is built from each time on (None: nothing)."""

    name: str
    block_area: float
    phases: dict[int, Layout | None]


_CENTRE = Quarter("centre", 6_500, {0: layouts.terraces})
_INNER = Quarter("inner suburb", 10_500, {0: layouts.town_houses})
_PARK = Quarter("park", 20_000, {})
_WORKS = Quarter("works", 34_000, {0: layouts.halls, 3: None, 5: layouts.slabs})
_ESTATE = Quarter("estate", 24_000, {1: layouts.slabs})
_RETAIL = Quarter("retail park", 38_000, {4: layouts.halls})
_FIELDS = Quarter("fields", 14_000, {})
_SUBURBS = [Quarter("suburb", 14_000, {time: layouts.houses}) for time in range(len(DATES))]


@dataclass
class Building:
    """A footprint that stands from one time until just before another."""

    footprint: Footprint
    built: int
    demolished: int = NEVER
    attached: bool = False
    is_farm: bool = False
    """Farms are in a register of their own, which seldom knows their year."""


@dataclass
class Story:
    """The plan of a town whose built-up radius grows from `first` by `step` at each date."""

    dice: Random
    first: float
    step: float
    lines: list[Way] = field(default_factory=list)
    outline: list[complex] = field(default_factory=list)
    blocks: dict[Plot, Quarter] = field(default_factory=dict)
    buildings: list[Building] = field(default_factory=list)
    pairs: list[tuple[Plot, Way, Plot, Plot]] = field(default_factory=list)
    """The plots that one street divides into two blocks."""

    @property
    def old_radius(self) -> float:
        """How far the boulevard around the old centre lies from the market cross."""
        return 0.46 * self.first

    @property
    def renewed_share(self) -> float:
        """The share of blocks rebuilt in a period: with the town's spread, about a tenth change."""
        return max(0.1 - 2 * self.step / self.first, 0.015)

    @property
    def bypass(self) -> tuple[complex, float]:
        """The centre and radius of the circle that the bypass follows."""
        return -0.9 * self.first + 0j, 1.9 * self.first + 6.5 * self.step

    def built_up(self, time: float) -> tuple[complex, float]:
        """Give the centre and radius of the town, which spreads mostly eastwards."""
        return complex(0.85 * self.step * time), self.first + self.step * time

    def add_line(self, origin: complex, direction: complex, kind: str) -> Way:
        """Start a line, which has no length until it cuts something."""
        self.lines.append(Way(origin, unit(direction), kind))
        return self.lines[-1]


def tell_story(seed: int, blocks: int) -> Story:
    """Lay out a town that ends with about so many blocks."""
    last = math.sqrt(blocks * 7_400 / math.pi)
    step = min(last / 13, 70)
    story = Story(Random(seed), last - 5 * step, step)  # nosec B311
    plots = _lay_main_roads(story)
    plots = _lay_band(story, plots, -1j * (story.old_radius + 35), cmath.rect(1, -0.2), 38, "bank")
    plots = _lay_band(story, plots, 0.78j * story.first, cmath.rect(1, 0.42), 16, "railway")
    for plot in plots:
        _divide(story, plot)
    cleared = _remove_street(story)
    for plot, quarter in story.blocks.items():
        _build(story, plot, quarter, _STREET_CLOSES if plot in cleared else NEVER)
    _clear_bypass(story)
    return story


def _lay_main_roads(story: Story) -> list[Plot]:
    """Draw the roads out of town and the boulevard, and give the ground between them."""
    count, dice = 7, story.dice
    centre, radius = story.built_up(5)
    angles = [(index + dice.uniform(-0.2, 0.2)) * math.tau / count for index in range(count)]
    roads = [story.add_line(0, cmath.rect(1, angle), "main road") for angle in angles]

    def limit(way: complex) -> complex:
        offset = centre / way
        return way * (offset.real + math.sqrt((radius + 300) ** 2 - offset.imag**2))

    plots: list[Plot | None] = []
    for road, following in zip(roads, roads[1:] + roads[:1]):
        ways = road.direction, unit(road.direction + following.direction), following.direction
        corners = [limit(way) for way in ways]
        road.junctions += [0, corners[0]]
        story.outline += corners[:2]
        sector = Plot((0, *corners), (road, Way(0, 1), Way(0, 1), following))
        boulevard = story.add_line(ways[0] * story.old_radius, ways[2] - ways[0], "main road")
        plots += cut(sector, boulevard)
    return [plot for plot in plots if plot]


def _lay_band(
    story: Story, plots: list[Plot], origin: complex, direction: complex, width: float, kind: str
) -> list[Plot]:
    """Run a river or a railway across the plots, and give the ground on both sides."""
    left = story.add_line(origin + 0.5j * width * direction, direction, kind)
    right = story.add_line(origin - 0.5j * width * direction, direction, kind)
    parts = (part for plot in plots for part in (cut(plot, left)[0], cut(plot, right)[1]))
    return [part for part in parts if part]


def _quarter_at(story: Story, point: complex) -> Quarter:
    first = story.first
    if abs(point) < 0.92 * story.old_radius:
        return _CENTRE
    sites = (
        (_WORKS, cmath.rect(first + 20, 2.35), 150),
        (_ESTATE, cmath.rect(first + 170, 4.2), 175),
        (_RETAIL, cmath.rect(first + 9.6 * story.step, -0.05), 150),
        (_PARK, cmath.rect(0.62 * first, 3.3), 60),
    )
    for quarter, site, radius in sites:
        if abs(point - site) < radius:
            return quarter
    if abs(point) < 0.68 * first:
        return _INNER
    for time, suburb in enumerate(_SUBURBS):
        centre, reach = story.built_up(time)
        if abs(point - centre) < reach:
            return suburb
    return _FIELDS


def _divide(story: Story, plot: Plot) -> int:
    """Cut a plot down to blocks, and give the time at which the first of them is needed."""
    dice, quarter = story.dice, _quarter_at(story, plot.centre)
    if plot.area < quarter.block_area:
        story.blocks[plot] = quarter
        return NEVER if quarter is _FIELDS else min(quarter.phases, default=0)
    along = plot.grain
    if plot.span(along * 1j) > 0.72 * plot.span(along):
        along *= 1j
    street = story.add_line(
        plot.centre + along * plot.span(along) * dice.uniform(-0.1, 0.1),
        along * cmath.rect(1, math.pi / 2 + dice.gauss(0, 0.14 if quarter is _CENTRE else 0.04)),
        "street",
    )
    left, right = (part for part in cut(plot, street) if part)
    times = _divide(story, left), _divide(story, right)
    needed = min(times)
    if plot.area < _FIELD_AREA:
        street.opened = needed
    if needed == 0 and left in story.blocks and right in story.blocks:
        story.pairs.append((plot, street, left, right))
    for part, time in zip((left, right), times):
        if time == NEVER and part.area < _FIELD_AREA <= plot.area:
            _settle(story, part)
    return needed


def _settle(story: Story, field: Plot) -> None:
    """Give a field a ribbon of houses that lengthens at each date, a hamlet, a farm, or nothing."""
    dice = story.dice
    if sites := layouts.ribbon(field, dice):
        times = (1 + index * (len(DATES) - 1) // len(sites) for index in range(len(sites)))
        story.buildings += map(Building, sites, times)
    elif (luck := dice.random()) < 0.2:
        story.buildings += (Building(each, 0) for each in layouts.hamlet(field, dice))
    elif luck < 0.7:
        story.buildings += (Building(each, 0, is_farm=True) for each in layouts.farm(field, dice))


def _remove_street(story: Story) -> tuple[Plot, ...]:
    """Replace two old blocks and the street between them by a shopping centre."""
    site = cmath.rect(0.6 * story.first, 0.5)
    for plot, street, *halves in sorted(story.pairs, key=lambda pair: abs(pair[0].centre - site)):
        if halls := layouts.halls(plot, story.dice):
            street.closed = _STREET_CLOSES
            story.buildings += (Building(hall, _STREET_CLOSES) for hall in halls)
            return tuple(halves)
    return ()


def _build(story: Story, plot: Plot, quarter: Quarter, cleared: int) -> None:
    """Take one block through the dates."""
    dice = story.dice
    layout: Layout | None = None
    standing: list[Building] = []
    for time in range(min(cleared + 1, len(DATES))):
        if time == cleared:
            layout = None
        elif time in quarter.phases:
            layout = quarter.phases[time]
        elif layout in _RENEWALS and dice.random() < story.renewed_share:
            layout = dice.choice(_RENEWALS[layout])
        else:
            continue
        for building in standing:
            building.demolished = time
        footprints = layout(plot, dice) if layout else []
        standing = [Building(each, time, NEVER, layout is layouts.terraces) for each in footprints]
        if layout is layouts.houses:
            standing += [Building(layouts.garden_shed(each), time) for each in footprints[::5]]
        story.buildings += standing


def _clear_bypass(story: Story) -> None:
    centre, radius = story.bypass
    for building in story.buildings:
        offsets = [abs(corner - centre) - radius for corner in building.footprint]
        if min(offsets) < 14 and max(offsets) > -14:
            building.demolished = min(building.demolished, BYPASS_OPENS)
