"""Painting a layout's lines, wedges and shares."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from qgis.PyQt.QtCore import QLineF, QPointF, QRectF, Qt
from qgis.PyQt.QtGui import QColor, QPainter, QPen, QPolygonF

from ...core.common.arrays import Floats, Ints
from ...core.common.i18n import percent
from .ink import Lettering, TreeColours
from .layout import Layout


@dataclass(frozen=True, eq=False)
class Frame:
    """A layout placed on a device. Only what meets `window` is painted."""

    layout: Layout
    x: Floats
    """By node."""
    origin: float
    """Where the first line starts."""
    line: float
    """The height of a line."""
    window: QRectF

    @property
    def tips(self) -> float:
        """Where the leaves are."""
        return float(self.x[0])

    def y(self, node: int) -> float:
        return float(self.origin + self.line * self.layout.y[node])

    def point(self, node: int) -> QPointF:
        return QPointF(self.x[node], self.y(node))

    def stem(self, node: int) -> float:
        """Give where a node's branch starts."""
        is_root = node == self.layout.root
        return float(self.window.left() if is_root else self.x[self.layout.tree.parents[node]])

    def box(self, node: int, left: float) -> QRectF:
        """Give all of a node's lines, from `left` to the window's right edge."""
        top, bottom = self.layout.top[node], self.layout.bottom[node]
        width = self.window.right() - left
        return QRectF(left, self.origin + self.line * top, width, self.line * (bottom - top))

    @cached_property
    def seen(self) -> Ints:
        """The nodes of which the branch, or its elbow up to the parent, is in the window."""
        ys = self._heights_with_parents(self.layout.nodes)
        top, bottom = self.window.top() - self.line, self.window.bottom() + self.line
        return self.layout.nodes[(ys.max(axis=0) >= top) & (ys.min(axis=0) <= bottom)]

    @cached_property
    def seen_ends(self) -> list[int]:
        ends = self.layout.ends
        ys = self.origin + self.line * self.layout.y[ends]
        near = np.abs(ys - self.window.center().y()) <= (self.window.height() + self.line) / 2
        return list(ends[near].tolist())

    @cached_property
    def elbows(self) -> dict[int, tuple[QLineF, QLineF]]:
        """The upright and level lines that lead to each node seen, cut off near the window."""
        top, bottom = self.window.top() - 2 * self.line, self.window.bottom() + 2 * self.line
        nodes = self.seen.tolist()
        ys = self._heights_with_parents(self.seen).clip(top, bottom).tolist()
        return {
            node: (QLineF(stem, start, stem, y), QLineF(stem, y, self.x[node], y))
            for node, stem, y, start in zip(nodes, map(self.stem, nodes), *ys)
        }

    def _heights_with_parents(self, nodes: Ints) -> Floats:
        parents = np.where(nodes == self.layout.root, nodes, self.layout.tree.parents[nodes])
        return np.asarray(self.origin + self.line * self.layout.y[np.array([nodes, parents])])


def paint_branches(
    painter: QPainter, frame: Frame, ink: TreeColours, colour_of: Callable[[int], str], width: float
) -> None:
    """Draw each branch in its colour, or in grey if it has none, and the folded ones as wedges."""
    tree, lines = frame.layout.tree, defaultdict(list)
    for node, (upright, level) in frame.elbows.items():
        lines[colour_of(node)].append(level)
        if node != frame.layout.root:
            lines[colour_of(int(tree.parents[node]))].append(upright)
    strokes = {colour: ink.stroke(colour) if colour else ink.quiet for colour in lines}
    for colour, group in lines.items():
        painter.setPen(QPen(strokes[colour], width))
        painter.drawLines(*group)
    for node in frame.seen_ends:
        if tree.children(node):
            stroke = strokes[colour_of(node)]
            painter.setPen(QPen(stroke, width * 0.7, join=Qt.PenJoinStyle.RoundJoin))
            painter.setBrush(ink.tint(stroke, 0.45))
            painter.drawPolygon(_wedge(frame, node))


def trace_branches(
    painter: QPainter, frame: Frame, nodes: Iterable[int], colour: QColor, width: float
) -> None:
    """Draw over some branches."""
    if lines := [line for node in nodes for line in frame.elbows[node]]:
        painter.setPen(QPen(colour, width))
        painter.drawLines(*lines)


def paint_shares(
    frame: Frame,
    nodes: Sequence[int],
    share_of: Callable[[int], float],
    lettering: Lettering,
    colour: QColor,
    taken: Sequence[QRectF] = (),
) -> None:
    """Write each node's share along its branch or inside its fork, where that covers nothing."""
    lines = [line for elbow in frame.elbows.values() for line in elbow]
    boxes = [QRectF(line.p1(), line.p2()).normalized() for line in lines]
    boxes += [_wedge(frame, node).boundingRect() for node in frame.seen_ends]
    obstacles = np.array([box.getCoords() for box in (*boxes, *taken)])
    texts = [percent(share_of(node)) for node in nodes]
    spots = np.array(
        [_spots(frame, n, lettering.width(t), lettering.height) for n, t in zip(nodes, texts)]
    ).reshape(len(nodes), 4, 4)
    corners = spots[:, :, None]
    covers = (corners[..., :2] < obstacles[:, 2:]) & (corners[..., 2:] > obstacles[:, :2])
    free = ~(covers[..., 0] & covers[..., 1]).any(axis=2)
    free &= (spots[..., 0] >= frame.window.left()) & (spots[..., 2] <= frame.tips)
    written: list[QRectF] = []
    for text, choices, allowed in zip(texts, spots, free):
        for left, top, right, bottom in choices[allowed].tolist():
            box = QRectF(left, top, right - left + 0.01, bottom - top)
            if not any(map(box.intersects, written)):
                lettering.write(box, text, colour)
                written.append(box)
                break


def _spots(frame: Frame, node: int, width: float, height: float) -> list[tuple[float, ...]]:
    """List boxes over and under the branch's end, over its start, and in the fork."""
    x, y, gap, tall = frame.x[node], frame.y(node), height * 0.25, height * 0.7
    corners = (
        (x - gap - width, y - tall - gap / 2),
        (x - gap - width, y + gap / 2),
        (frame.stem(node) + gap, y - tall - gap / 2),
        (x + 1.5 * gap, y - tall / 2),
    )
    return [(left, top, left + width, top + tall) for left, top in corners]


def _wedge(frame: Frame, node: int) -> QPolygonF:
    """Make a triangle that is thicker for more leaves."""
    start, stop = frame.layout.tree.span(node)
    half, y = frame.line * min(0.1 + 0.045 * np.log2(stop - start), 0.36), frame.y(node)
    corners = (frame.x[node], y), (frame.tips, y - half), (frame.tips, y + half)
    return QPolygonF([QPointF(*corner) for corner in corners])
