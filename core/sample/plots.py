"""Convex plots and the straight lines that cut them. A point is a complex number, in metres."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

NEVER = 99
"""Times count the town's dates from 0; this one lies beyond them all."""


def leftward(origin: complex, direction: complex, point: complex) -> float:
    """Measure how far a point lies to the left of a line, whose direction has length 1."""
    return ((point - origin) / direction).imag


def unit(vector: complex) -> complex:
    """Scale a vector to length 1."""
    return vector / abs(vector)


@dataclass(eq=False)
class Way:
    """A street, track or bank, which runs from the first of its junctions to the last."""

    origin: complex
    direction: complex
    kind: str = ""
    opened: int = 0
    closed: int = NEVER
    junctions: list[complex] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Plot:
    """A convex piece of ground, anticlockwise. Each side starts at the corner of the same index."""

    corners: tuple[complex, ...]
    sides: tuple[Way, ...]

    @cached_property
    def edges(self) -> list[tuple[complex, complex]]:
        """The two ends of each side."""
        return list(zip(self.corners, self.corners[1:] + self.corners[:1]))

    @cached_property
    def area(self) -> float:
        """In square metres."""
        return sum((start.conjugate() * end).imag for start, end in self.edges) / 2

    @cached_property
    def centre(self) -> complex:
        """The centre of gravity."""
        moments = ((start + end) * (start.conjugate() * end).imag for start, end in self.edges)
        return sum(moments) / (6 * self.area)

    @property
    def grain(self) -> complex:
        """The direction of the longest side."""
        return unit(max((end - start for start, end in self.edges), key=abs))

    def span(self, direction: complex) -> float:
        """Measure the plot along a direction."""
        along = [(corner / direction).real for corner in self.corners]
        return max(along) - min(along)

    def holds(self, points: tuple[complex, ...], margin: float) -> bool:
        """Tell whether all the points lie inside, at least `margin` from every side."""
        for start, end in self.edges:
            direction = unit(end - start)
            if any(leftward(start, direction, point) < margin for point in points):
                return False
        return True


def cut(plot: Plot, line: Way) -> tuple[Plot | None, Plot | None]:
    """Give the parts to the left and right of a line, and note the junctions that it makes."""
    offsets = [leftward(line.origin, line.direction, corner) for corner in plot.corners]
    if min(offsets) >= 0:
        return plot, None
    if max(offsets) <= 0:
        return None, plot
    left: list[tuple[complex, Way]] = []
    right: list[tuple[complex, Way]] = []
    for (start, end), side, here, there in zip(
        plot.edges, plot.sides, offsets, offsets[1:] + offsets[:1]
    ):
        own, other = (left, right) if here > 0 else (right, left)
        own.append((start, side))
        if (here > 0) != (there > 0):
            junction = start + (end - start) * here / (here - there)
            own.append((junction, line))
            other.append((junction, side))
            side.junctions.append(junction)
            line.junctions.append(junction)
    return Plot(*zip(*left)), Plot(*zip(*right))


def inset(plot: Plot, margin: float) -> Plot | None:
    """Give what is left of a plot behind a margin along every side."""
    rest: Plot | None = Plot(plot.corners, (Way(0, 1),) * len(plot.corners))
    for start, end in plot.edges:
        direction = unit(end - start)
        rest = rest and cut(rest, Way(start + 1j * direction * margin, direction))[0]
    return rest
