"""Where everything lies in the tree's window, and what is under the pointer."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from qgis.PyQt.QtCore import QPointF, QRectF

from ....core.common.arrays import Floats, Ints
from ....core.common.i18n import number
from ....core.study.clustering import Clustering
from ....core.study.study import Study
from ...dendrogram.branches import Frame
from ...dendrogram.layout import ABOVE_CUT, lay_out, level_of, spread_heights, unfolding_order

_TIGHT, _USUAL, _LOOSE = 1.05, 1.2, 1.6
"""The height of a line, in lines of text."""
_SPACED_MERGES = 20
_REACH = 0.3
"""How near the pointer must come to a line, in lines of text."""

_orders: WeakKeyDictionary[Clustering, Ints] = WeakKeyDictionary()


class Part(Enum):
    BRANCH = auto()
    LABEL = auto()
    """A cluster's name or a leaf's chronology."""


@dataclass(frozen=True)
class Target:
    """What a point is on. The cut may run over a fork: a drag moves one, a click the other."""

    node: int | None = None
    part: Part | None = None
    on_cut: bool = False


class Scene:
    """A study's tree, laid out for an area at a zoom: the number of screenfuls that it fills."""

    def __init__(self, study: Study, area: QRectF, span: float, em: float, zoom: float) -> None:
        """`span` is the whole width, so that the cut stays put when a scroll bar comes."""
        self.study, self.area, self.em = study, area, em
        tree, self.pruning = study.tree, study.typology.pruning
        clustering, count, room = study.clustering, len(self.pruning), max(area.height(), em)
        if clustering not in _orders:
            _orders[clustering] = unfolding_order(tree, tree.totals(tree.weights))
        leads = study.typology.members
        self.titled = (count + len(leads)) * _TIGHT * em <= room * zoom
        """Whether each cluster has a line for its name, or is only that line.

        The other nodes of a group have no name: they show their histories, in its colour.
        """
        ends = int(room * zoom / (_USUAL * em) + 1e-6) - len(leads) if self.titled else count
        self.layout = lay_out(
            tree, self.pruning, _orders[clustering], ends, leads if self.titled else ()
        )
        fitting = int(room / self.layout.lines)
        self.line = min(fitting, round(_LOOSE * em)) if fitting >= em else round(_USUAL * em)
        self.height = self.line * self.layout.lines
        self.deepest_zoom = max(1, (len(tree.leaves) + count) * _USUAL * em / room)
        width = max(0.32 * span, span - max(30 * em, 0.45 * span))
        merges = np.arange(tree.root, len(tree.leaves) - 1, -1)
        spaced = merges[:_SPACED_MERGES]
        gaps = (0.12 + 0.24 / zoom) * width / (5 + np.arange(len(spaced)))
        self.x = em + spread_heights(tree, spaced, width, gaps, 0.5 + 0.5 / zoom)
        self._stops = np.concatenate([[0], self.x[merges], self.x[:1]])

    def frame(self, scroll: float) -> Frame:
        return Frame(self.layout, self.x, self.area.top() - scroll, self.line, self.area)

    @cached_property
    def cut(self) -> float:
        """Where the straight part of the cut is."""
        level = level_of(self.study.tree, self.pruning)
        return float(self._stops[level - 1 : level + 1].mean())

    def count_at(self, x: float) -> int:
        """Count the clusters of a straight cut."""
        return 1 + int(np.searchsorted(self._stops[1:-1], x))

    def crossings(self, cut: float) -> Floats:
        """Give where the cut crosses each cluster's branch, stepping aside where it must."""
        nodes, tree = np.array(self.pruning), self.study.tree
        left, right = np.where(nodes == tree.root, 0, self.x[tree.parents[nodes]]), self.x[nodes]
        margin = np.minimum((right - left) / 2, self.em / 2)
        beside = np.clip(cut, left + margin, right - margin)
        return np.where((left <= cut) & (cut <= right), cut, beside)

    def target(self, point: QPointF, scroll: float) -> Target:
        x, reach, layout = point.x(), _REACH * self.em, self.layout
        if point.y() < self.area.top():
            return Target(on_cut=x <= self.x[0] + self.em)
        line = (point.y() - self.area.top() + scroll) / self.line
        nodes = layout.holding(line)
        if not len(nodes):
            return Target(on_cut=abs(x - self.cut) <= reach)
        crossing = self.crossings(self.cut)[layout.cluster[nodes[0]]]
        on_cut = bool(abs(x - crossing) <= reach)
        cluster = self.cluster_of(int(nodes[0]))
        on_title = self.titled and cluster in self.study.typology.members
        on_title = on_title and line < layout.top[cluster] + 1
        if x > (crossing if on_title else self.x[0]):
            return Target(int(nodes[0]), Part.LABEL, on_cut)
        # Forks crowd where heights tie, so the nearest one wins over the area around it.
        distances = np.hypot(self.x[nodes] - x, (layout.y[nodes] - line) * self.line)
        if distances.min() <= 1.5 * reach:
            return Target(int(nodes[distances.argmin()]), Part.BRANCH, on_cut)
        if on_cut:
            return Target(on_cut=True)
        beyond = nodes[self.x[nodes] >= x - reach / 2]
        return Target(int(beyond[-1] if len(beyond) else nodes[0]), Part.BRANCH)

    def cluster_of(self, node: int) -> int | None:
        """Give the cluster that holds a node, or None above the cut."""
        index = self.layout.cluster[node]
        return None if index == ABOVE_CUT else self.pruning[index]

    def main_leaf(self, node: int) -> int:
        """Give the leaf that weighs most, which speaks for a folded branch."""
        leaves = self.study.tree.leaves_under(node)
        return int(leaves[self.study.clustering.node_weights[leaves].argmax()])

    def ticks(self) -> list[tuple[str, float]]:
        """List round heights, each with its place."""
        heights = self.study.tree.heights[len(self.study.tree.leaves) - 1 :]
        if not heights[-1] > 0:
            return []
        least = heights[-1] * 3 * self.em / (self.x[0] - self.em)
        unit = 10.0 ** np.floor(np.log10(least))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
        values = np.arange(0, heights[-1] * (1 + 1e-9), step)
        texts = [
            number(value, max(-int(np.floor(np.log10(step))), 0) * bool(value)) for value in values
        ]
        return list(zip(texts, np.interp(values, heights, self._stops[:0:-1]).tolist()))
