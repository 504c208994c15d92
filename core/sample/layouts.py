"""The ways in which buildings stand on a plot."""

from __future__ import annotations

from random import Random

from .plots import Plot, inset, leftward, unit

Footprint = tuple[complex, ...]
"""Four corners, anticlockwise."""


def terraces(plot: Plot, dice: Random) -> list[Footprint]:
    """Build wall to wall around a courtyard."""
    front = inset(plot, 4.5)
    if front is None or front.area < 200:
        return []
    yard = dice.uniform(0.42, 0.55)
    footprints: list[Footprint] = []
    for start, end in front.edges:
        count = max(round(abs(end - start) / 17), 1)
        shares = [index / count for index in range(count + 1)]
        street = [start * (1 - share) + end * share for share in shares]
        back = [front.centre + (point - front.centre) * yard for point in street]
        footprints += zip(street, street[1:], back[1:], back)
    return footprints


def houses(plot: Plot, dice: Random) -> list[Footprint]:
    """Line the streets with small detached houses."""
    return _along_streets(plot, dice, width=(10, 14), depth=(8, 11), gap=11, setback=9)


def town_houses(plot: Plot, dice: Random) -> list[Footprint]:
    """Line the streets closely with houses and workshops of all sizes."""
    return _along_streets(plot, dice, width=(9, 22), depth=(13, 18), gap=2, setback=4.5)


def villas_and_flats(plot: Plot, dice: Random) -> list[Footprint]:
    """Line the streets loosely with large houses and small blocks of flats."""
    return _along_streets(plot, dice, width=(11, 30), depth=(11, 15), gap=13, setback=8)


def slabs(plot: Plot, dice: Random) -> list[Footprint]:
    """Set long blocks of flats in parallel rows."""
    return _in_rows(plot, dice.uniform(42, 54), 12, gap=17)


def halls(plot: Plot, dice: Random) -> list[Footprint]:
    """Set out a few very large halls."""
    found = _in_rows(plot, dice.uniform(70, 76), 40, gap=14) or _in_rows(plot, 55, 50, gap=14)
    return found[: int(plot.area / 7800)]


def farm(plot: Plot, dice: Random) -> list[Footprint]:
    """Put a house and its barns by the lane to town."""
    sites = _along_streets(plot, dice, width=(10, 22), depth=(8, 11), gap=6, setback=10)
    return sorted(sites, key=lambda footprint: abs(footprint[0]))[:3]


def hamlet(plot: Plot, dice: Random) -> list[Footprint]:
    """Gather a few houses at the corner nearest to town."""
    sites, corner = houses(plot, dice), min(plot.corners, key=abs)
    return sorted(sites, key=lambda footprint: abs(footprint[0] - corner))[:9]


def ribbon(plot: Plot, dice: Random) -> list[Footprint]:
    """String houses along the field's main road, if it has one, from the town outwards."""
    roads = [edge for edge, side in zip(plot.edges, plot.sides) if side.kind == "main road"]
    sites = (
        site
        for site in houses(plot, dice)
        if any(leftward(start, unit(end - start), site[0]) < 10 for start, end in roads)
    )
    return sorted(sites, key=lambda footprint: abs(footprint[0]))


def garden_shed(house: Footprint) -> Footprint:
    """Put a shed behind a house."""
    direction = unit(house[1] - house[0])
    return _rectangle(house[3] + direction * (2 + 1.6j), direction, 3, 2.4)


def _rectangle(centre: complex, direction: complex, width: float, depth: float) -> Footprint:
    return tuple(
        centre + direction * complex(x * width, y * depth) / 2
        for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    )


def _along_streets(
    plot: Plot,
    dice: Random,
    width: tuple[float, float],
    depth: tuple[float, float],
    gap: float,
    setback: float,
) -> list[Footprint]:
    footprints: list[Footprint] = []
    # Each side keeps clear of the strips that earlier sides have built on.
    taken: list[tuple[complex, complex]] = []
    strip = setback + depth[1] + 1.5
    for start, end in sorted(plot.edges, key=lambda edge: -abs(edge[1] - edge[0])):
        direction, along, before = unit(end - start), setback, len(footprints)
        while along + width[0] + setback < abs(end - start):
            wide, deep = dice.uniform(*width), dice.uniform(*depth)
            centre = start + direction * complex(along + wide / 2, setback + deep / 2)
            footprint = _rectangle(centre, direction, wide, deep)
            if all(
                ((corner - origin) / way).imag > strip
                for origin, way in taken
                for corner in footprint
            ) and plot.holds(footprint, setback - 0.5):
                footprints.append(footprint)
                along += wide + gap * dice.uniform(0.8, 1.3)
            else:
                along += width[0] / 2
        if len(footprints) > before:
            taken.append((start, direction))
    return footprints


def _in_rows(plot: Plot, width: float, depth: float, gap: float) -> list[Footprint]:
    grain = plot.grain
    columns = int(plot.span(grain) / (width + gap))
    rows = int(plot.span(grain * 1j) / (depth + gap))
    best: list[Footprint] = []
    for shift in (0, 0.5, 0.5j, 0.5 + 0.5j):
        places = (
            complex(column, row) + shift
            for column in range(-columns, columns + 1)
            for row in range(-rows, rows + 1)
        )
        footprints = (
            _rectangle(
                plot.centre + grain * complex(at.real * (width + gap), at.imag * (depth + gap)),
                grain,
                width,
                depth,
            )
            for at in places
        )
        best = max(best, [each for each in footprints if plot.holds(each, 7)], key=len)
    return best
