"""Painting the tree's window."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from qgis.PyQt.QtCore import QLineF, QPointF, QRectF, Qt
from qgis.PyQt.QtGui import QColor, QPainter, QPalette, QPen, QPolygonF

from ....core.classes.flows import MAX_NAME
from ....core.clustering.stability import SOLID
from ....core.common.arrays import Ints
from ....core.common.i18n import number, percent
from ....core.study.settings import Weighting
from ....core.study.validation import stability_word
from ...dendrogram.branches import paint_branches, paint_shares, trace_branches
from ...dendrogram.chronology import paint_leaf
from ...dendrogram.ink import Lettering, TreeColours, text_on
from .scene import Scene

_LIT = "#ffd400"
"""QGIS's own colour for what is selected."""


@dataclass(frozen=True, eq=False)
class Look:
    """What changes from one repaint to the next with no new layout."""

    scroll: float
    shares_by: Weighting
    cut: float
    lit: Ints
    """The leaves of the block that was clicked."""
    chosen: int | None
    hovered: int | None
    armed: int | None
    """The branch that a click would split or merge."""
    is_analyst: bool


class TreePainter:
    """One repaint."""

    def __init__(self, painter: QPainter, palette: QPalette, scene: Scene, look: Look) -> None:
        self.painter, self.scene, self.look, self.study = painter, scene, look, scene.study
        self.frame, self.ink, self.em = scene.frame(look.scroll), TreeColours(palette), scene.em
        font = painter.font()
        self.plain, self.bold = Lettering(painter, font), Lettering(painter, font, bold=True)
        self.small = Lettering(painter, font, 0.88)
        self.colours = [self.study.typology.colour(node) for node in scene.pruning]
        crossings = zip(scene.pruning, scene.crossings(look.cut).tolist())
        boxes = ((node, self.frame.box(node, x)) for node, x in crossings)
        self.bands = {node: box for node, box in boxes if box.intersects(scene.area)}
        self.lit = {scene.layout.drawn_for(leaf): leaf for leaf in look.lit.tolist()}

    def paint(self) -> None:
        painter, frame = self.painter, self.frame
        self._paint_grounds()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_branches(painter, frame, self.ink, self._colour_of, self.em / 13)
        self._trace_lit()
        leads = self.study.typology.members
        titles = [self._paint_title(n, band) for n, band in self.bands.items() if n in leads]
        for end in frame.seen_ends:
            if self.scene.titled or end not in leads:
                self._paint_end(end)
        cut = self._paint_cut()
        paint_shares(frame, self._forks(), self._share, self.small, self.ink.quiet, titles + cut)
        self._paint_attention()
        self._paint_ruler()

    def _colour_of(self, node: int) -> str:
        cluster = self.scene.layout.cluster[node]
        return self.colours[cluster] if cluster >= 0 else ""

    def _share(self, node: int) -> float:
        return self.study.share(node, self.look.shares_by)

    def _forks(self) -> list[int]:
        """List the forks to write a share by. In a cluster, a tiny branch would leave a doubt."""
        frame, layout = self.frame, self.scene.layout
        forks = frame.seen[layout.unfolded[frame.seen] & (frame.seen != layout.root)][::-1]
        lengths = frame.x[forks] - frame.x[layout.tree.parents[forks]]
        clear = (layout.cluster[forks] < 0) | (lengths >= self.em / 3)
        return [node for node in forks[clear].tolist() if node not in self.bands]

    def _paint_grounds(self) -> None:
        self.painter.fillRect(self.scene.area, self.ink.paper)
        leads = self.study.typology.members
        for node, band in self.bands.items():
            if not self.study.typology.edit(node).hidden:
                colour = self.ink.tint(self._colour_of(node), 0.13 if node in leads else 0.2)
                self.painter.fillRect(band.adjusted(0, 1, 0, 0) & self.scene.area, colour)
                if node not in leads:
                    tab = band.adjusted(band.width() - self.em / 4, 1, 0, 0) & self.scene.area
                    self.painter.fillRect(tab, QColor(self._colour_of(node)))
        if self.look.hovered is not None:
            self.painter.fillRect(
                self._area_of(self.look.hovered), self.ink.tint(self.ink.accent, 0.24)
            )
        for end in self.lit.keys() & self.frame.seen_ends:
            self.painter.fillRect(self._line_of(end), self.ink.tint(_LIT, 0.45))

    def _line_of(self, end: int) -> QRectF:
        box = self.frame.box(end, self.frame.tips)
        box.setTop(box.bottom() - self.frame.line)
        return box

    def _trace_lit(self) -> None:
        spans, seen = self.study.tree.spans, self.frame.seen
        before = np.searchsorted(np.sort(spans[self.look.lit, 0]), spans[seen])
        nodes = seen[before[:, 1] > before[:, 0]].tolist()
        trace_branches(self.painter, self.frame, nodes, QColor(_LIT), self.em / 3.5)
        trace_branches(self.painter, self.frame, nodes, self.ink.text, self.em / 11)

    def _paint_title(self, node: int, band: QRectF) -> QRectF:
        """Write a cluster's name and share on its colour, which is hollow if it is hidden."""
        painter, colour, pad = self.painter, self._colour_of(node), self.em / 4
        bar = QRectF(band.left(), band.top() + 1, band.width(), self.frame.line - 1)
        if not self.scene.titled:
            bar.setLeft(self.frame.tips + (self.em if node in self.lit else 2))
        elif bar.top() < self.scene.area.top():  # The name stays in sight while its leaves do.
            bar.moveTop(min(self.scene.area.top(), band.bottom() - bar.height()))
        name, hidden = self.study.name(node), self.study.typology.edit(node).hidden
        share = percent(self.study.share(self.study.typology.nodes_of(node), self.look.shares_by))
        beside = self.bold.width(share) + 4 * pad
        lettering = self.plain if self.plain.width(name) + beside <= bar.width() else self.small
        if len(name) <= MAX_NAME:  # It may cover some of the tree sooner than be cut short.
            bar.setLeft(max(min(bar.left(), bar.right() - lettering.width(name) - beside), 0))
        text = self.ink.quiet if hidden else text_on(colour)
        painter.fillRect(bar, self.ink.paper if hidden else QColor(colour))
        if hidden:
            self._outline(bar, QPen(self.ink.stroke(colour), 1, Qt.PenStyle.DotLine))
        box = bar.adjusted(1.5 * pad, 0, -pad, 0)
        box.setRight(box.right() - self.bold.write(box, share, text, 1) - pad)
        if word := stability_word(self.study, node):
            box.setRight(self._paint_mark(box, word, node) - pad)
        lettering.write(box, name, text)
        return bar

    def _paint_mark(self, box: QRectF, word: str, node: int) -> float:
        """Paint a pill at the right, dark for solid and dashed for fragile, and give its left."""
        width, height = self.small.width(word) + self.em / 2, min(self.em, box.height() - 3)
        pill = QRectF(box.right() - width, box.center().y() - height / 2, width, height)
        solid = self.study.typology.stability[node] >= SOLID
        fill, text = (QColor(c) for c in (("#263238", "white") if solid else ("white", "#b71c1c")))
        self.painter.setPen(QPen(text, 1, Qt.PenStyle.NoPen if solid else Qt.PenStyle.DashLine))
        self.painter.setBrush(fill)
        self.painter.drawRoundedRect(pill, height / 3, height / 3)
        self.small.write(pill, word, text, 0.5)
        return float(pill.left())

    def _paint_end(self, end: int) -> None:
        """Write a leaf's chronology, or that of a wedge's main leaf."""
        pad, cluster = self.em / 4, self.scene.cluster_of(end)
        box = self._line_of(end).adjusted(pad, 0, -pad, 0)
        is_lead = cluster in self.study.typology.members
        if box.center().y() < self.scene.area.top() + is_lead * self.frame.line or cluster is None:
            return
        share = "" if end == cluster and is_lead else percent(self._share(end))
        taken = self.small.write(box, share, self.ink.quiet, 1)
        leaf = self.lit[end] if end in self.lit else self.scene.main_leaf(end)
        box.setRight(box.right() - taken - pad)
        # A branch of a cluster that is titled elsewhere must not pass for one of the title above.
        name = self.study.name(cluster) if end == cluster and not is_lead else ""
        paint_leaf(self.painter, box, self.study, leaf, self.small, self.ink, name)

    def _paint_cut(self) -> list[QRectF]:
        area, cut = self.scene.area, self.look.cut
        corners = [QPointF(cut, area.top())]
        for band in self.bands.values():
            corners += [(band & area).topLeft(), (band & area).bottomLeft()]
        corners += [QPointF(cut, corners[-1].y()), QPointF(cut, area.bottom())]
        self.painter.setPen(QPen(self.ink.cut, self.em / 9, join=Qt.PenJoinStyle.MiterJoin))
        self.painter.drawPolyline(QPolygonF(corners))
        return [QRectF(a, b).normalized() for a, b in zip(corners, corners[1:])]

    def _paint_attention(self) -> None:
        """Outline the chosen branch, and mark what a click would do."""
        look, layout = self.look, self.scene.layout
        if look.chosen is not None:
            self._outline(self._area_of(look.chosen), QPen(self.ink.accent, self.em / 9))
        if look.armed is not None and self.study.tree.children(look.armed):
            self._paint_sign(self.frame.point(look.armed), bool(layout.cluster[look.armed] >= 0))

    def _area_of(self, node: int) -> QRectF:
        node = self.scene.layout.drawn_for(node)
        box = self.bands.get(node) or self.frame.box(node, self.frame.stem(node) + 2)
        return box & self.scene.area.adjusted(0, -self.em, 0, self.em)

    def _outline(self, box: QRectF, pen: QPen) -> None:
        inset = pen.widthF() / 2
        self.painter.setPen(pen)
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawRect(box.adjusted(inset, inset, -inset, -inset))

    def _paint_sign(self, centre: QPointF, plus: bool) -> None:
        radius = 0.42 * self.em
        self.painter.setPen(QPen(self.ink.accent, self.em / 10))
        self.painter.setBrush(self.ink.paper)
        self.painter.drawEllipse(centre, radius, radius)
        for arm in (QPointF(radius / 2, 0), QPointF(0, radius / 2))[: 1 + plus]:
            self.painter.drawLine(centre - arm, centre + arm)

    def _paint_ruler(self) -> None:
        """Paint the scale of dissimilarity, and on it the cut's handle."""
        painter, ink, em, bottom = self.painter, self.ink, self.em, self.scene.area.top()
        painter.fillRect(QRectF(0, 0, self.scene.area.width(), bottom), ink.paper)
        painter.setPen(QPen(ink.faint, 1))
        painter.drawLine(QLineF(0, bottom - 0.5, self.scene.area.width(), bottom - 0.5))
        count = number(len(self.study.typology.members))
        width = self.bold.width(count) + 1.5 * em
        left = max(self.look.cut - width / 2, 0)
        handle = taken = QRectF(left, bottom - 1.15 * em, width, 1.15 * em)
        for text, x in self.scene.ticks() if self.look.is_analyst else ():
            box = QRectF(0, bottom - 1.2 * em, self.small.width(text) + 4, em)
            box.moveLeft(x - box.width() / 2)
            if not box.intersects(handle) and not box.intersects(taken):
                self.small.write(box, text, ink.quiet, 0.5)
                painter.drawLine(QLineF(x, bottom - em / 5, x, bottom - 1))
                taken = box
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink.cut)
        painter.drawRoundedRect(handle, em / 4, em / 4)
        painter.setBrush(ink.paper)
        for side in (-1, 1):
            tip = handle.center() + QPointF(side * (width / 2 - em / 6), 0)
            base = [tip + QPointF(-side * em / 3.5, end * em / 4) for end in (-1, 1)]
            painter.drawPolygon(QPolygonF([tip, *base]))
        self.bold.write(handle, count, ink.paper, 0.5)
