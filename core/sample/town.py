"""The sample town as layers: its plan, bent into curves and surveyed at each date."""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..common.arrays import NDArray
from ..inputs.choices import Role
from .plots import NEVER, Plot, Way
from .story import BYPASS_OPENS, DATES, Story, tell_story

Points = NDArray[np.complex128]
Warp = Callable[[Points], Points]

# Out in the Atlantic, where no base map can pass it off as a real place.
CRS = "EPSG:32629"
_ORIGIN = 500_000 + 5_000_000j
_VERTEX_SPACING = 30

THEMES = {
    "study_area": (Role.AREA, "Polygon"),
    "river": (Role.WATER, "Polygon"),
    "railway": (Role.NETWORK, "LineString"),
    "roads": (Role.NETWORK, "LineString"),
    "buildings": (Role.BUILDINGS, "Polygon"),
    "farms": (Role.BUILDINGS, "Polygon"),
}
"""The role and the geometry type of each theme."""


@dataclass(frozen=True)
class TownLayer:
    """One theme at one date, or at every date if `date` is None."""

    theme: str
    date: int | None
    geometries: Sequence[bytes]
    """As WKB."""
    kinds: Sequence[str] = ()
    """For roads: `street`, `main road` or `bypass`."""
    years: Sequence[int | None] = ()
    """For farms: the year built, if it is known."""

    @property
    def name(self) -> str:
        """Such as `roads_1956`."""
        return f"{self.theme}_{self.date}" if self.date else self.theme


@dataclass(frozen=True)
class Town:
    """A synthetic town, and what was planted in it. Geometries are WKB in `crs`."""

    layers: tuple[TownLayer, ...]
    front: dict[int, list[bytes]]
    """The growth front: the blocks where houses replaced fields in the period up to each date."""
    quarters: dict[str, list[bytes]]
    """The blocks of the `centre`, `inner suburb`, `suburb`, `works`, `estate`, `retail park`..."""
    dates: tuple[int, ...] = DATES
    crs: str = CRS


def sample_town(seed: int = 1, blocks: int = 240, resurveyed: bool = False) -> Town:
    """Make a town that has about `blocks` blocks (100 or more) at its last date.

    If `resurveyed`, each date is drawn anew to within a metre or two, so no geometry repeats.
    """
    story = tell_story(seed, blocks)
    dice = np.random.default_rng(seed)
    bend = _bend(story, dice)
    courses = {line: bend(_course(line)) for line in story.lines if _exists(line)}
    courses[Way(0, 1, "bypass", BYPASS_OPENS)] = bend(_bypass(story))
    near, far = (course for line, course in courses.items() if line.kind == "bank")
    river = np.concatenate([far, near[::-1]])
    tracks = [course for line, course in courses.items() if line.kind == "railway"]
    roads = [line for line in courses if line.kind not in ("bank", "railway")]
    footprints = _bent_footprints(story, bend)
    built, demolished = np.array([(each.built, each.demolished) for each in story.buildings]).T
    is_farm = np.array([each.is_farm for each in story.buildings])

    # The area stops short of the plan's edge, so that every line runs out of it.
    limit = np.array(story.outline)
    limit = bend(_densify([*(limit - 12 * limit / abs(limit))], closed=True))
    layers = [TownLayer("study_area", None, _polygons([limit]))]
    for time, date in enumerate(DATES):
        survey = _waves(dice, (170, 110, 70), 0.035) if resurveyed else np.asarray
        if resurveyed or time == 0:
            own_date = date if resurveyed else None
            layers.append(TownLayer("river", own_date, _polygons([survey(river)])))
            layers.append(TownLayer("railway", own_date, _lines(tracks, survey)))
        open_roads = [line for line in roads if line.opened <= time < line.closed]
        geometries = _lines([courses[line] for line in open_roads], survey)
        layers.append(TownLayer("roads", date, geometries, [line.kind for line in open_roads]))
        standing = footprints[(built <= time) & (time < demolished) & ~is_farm]
        layers.append(TownLayer("buildings", date, _polygons(survey(standing))))
    farms = footprints[is_farm & (demolished == NEVER)]
    years = [1870 + index % 60 if index // 3 % 2 else None for index in range(len(farms))]
    if years:
        layers.append(TownLayer("farms", None, _polygons(farms), years=years))
    return Town(tuple(layers), *_planted(story, bend))


def _planted(story: Story, bend: Warp) -> tuple[dict[int, list[bytes]], dict[str, list[bytes]]]:
    front: dict[int, list[bytes]] = {date: [] for date in DATES[1:]}
    quarters: dict[str, list[bytes]] = {}
    rings = _warp_all([np.array(plot.corners, complex) for plot in story.blocks], bend)
    for quarter, outline in zip(story.blocks.values(), _polygons(rings)):
        quarters.setdefault(quarter.name, []).append(outline)
        if quarter.name == "suburb" and (time := min(quarter.phases)):
            front[DATES[time]].append(outline)
    return front, quarters


def _exists(line: Way) -> bool:
    return line.opened != NEVER and bool(line.junctions)


def _course(line: Way) -> Points:
    """List a line's vertices. They include its junctions, so that streets still meet once bent."""
    return _densify(sorted(line.junctions, key=lambda point: (point / line.direction).real))


def _densify(points: list[complex], closed: bool = False) -> Points:
    points = points + points[:1] if closed else points
    dense = []
    for start, end in zip(points, points[1:]):
        if abs(end - start) > 1e-6:
            count = int(abs(end - start) / _VERTEX_SPACING) + 1
            dense += [start + (end - start) * index / count for index in range(count)]
    return np.array(dense if closed else [*dense, points[-1]], complex)


def _bypass(story: Story) -> Points:
    centre, radius = story.bypass
    arc = centre + radius * np.exp(1j * np.arange(-np.pi, np.pi, _VERTEX_SPACING / radius))
    town = Plot(tuple(story.outline), ())
    inside = np.flatnonzero([town.holds((point,), 0) for point in arc])
    return np.array(arc[max(inside[0] - 1, 0) : inside[-1] + 2], complex)


def _waves(dice: np.random.Generator, lengths: Sequence[float], slope: float) -> Warp:
    """Make a smooth displacement: one sideways wave of each length, none steeper than `slope`."""
    ways = np.exp(1j * (dice.uniform(0, np.pi) + 2.0 * np.arange(len(lengths))))
    waves = list(zip(ways, 2 * np.pi / np.array(lengths), dice.uniform(0, 7, len(lengths))))
    return lambda points: (
        points
        + sum(
            1j * way * slope / rate * np.sin(rate * (points / way).real + phase)
            for way, rate, phase in waves
        )
    )


def _bend(story: Story, dice: np.random.Generator) -> Warp:
    """Make the warp that turns straight lines into winding roads and a meandering river."""
    waves = _waves(dice, (2100, 1500, 1100, 800, 600, 450), 0.11)
    bank = next(line for line in story.lines if line.kind == "bank")

    def bend(points: Points) -> Points:
        local = (points - bank.origin) / bank.direction
        meander = 42 * np.cos(local.real / 135) * np.exp(-((local.imag / 330) ** 2))
        return waves(points - 1j * bank.direction * meander)

    return bend


def _bent_footprints(story: Story, bend: Warp) -> Points:
    """Move detached buildings whole, so that they stay square; terraces follow their street."""
    plan = np.array([building.footprint for building in story.buildings], complex)
    attached = np.array([[building.attached] for building in story.buildings])
    bent, centres = bend(plan), plan.mean(axis=1, keepdims=True)
    turn = (bent[:, 1:2] - bent[:, :1]) / (plan[:, 1:2] - plan[:, :1])
    return np.where(attached, bent, bend(centres) + (plan - centres) * turn / abs(turn))


def _warp_all(parts: list[Points], warp: Warp) -> list[Points]:
    return np.split(warp(np.concatenate(parts)), np.cumsum([len(part) for part in parts[:-1]]))


def _lines(courses: list[Points], survey: Warp) -> list[bytes]:
    return [
        struct.pack("<BII", 1, 2, len(course)) + _coordinates(course)
        for course in _warp_all(courses, survey)
    ]


def _polygons(rings: Sequence[Points] | Points) -> list[bytes]:
    return [
        struct.pack("<BIII", 1, 3, 1, len(ring) + 1) + (points := _coordinates(ring)) + points[:16]
        for ring in rings
    ]


def _coordinates(points: Points) -> bytes:
    return (points + _ORIGIN).astype("<c16").tobytes()
