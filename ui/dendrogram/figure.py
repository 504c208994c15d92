"""The top of the pruned tree as a still picture. It needs no widget, so any thread may paint it."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from qgis.PyQt.QtCore import QRectF
from qgis.PyQt.QtGui import QColor, QPainter, QPalette, QPen

from ...core.common.i18n import percent
from ...core.study.settings import Weighting
from ...core.study.study import Study
from ...core.study.validation import stability_word
from .branches import Frame, paint_branches, paint_shares
from .ink import Lettering, TreeColours
from .layout import ABOVE_CUT, Layout, lay_out, spread_heights, unfolding_order

_ENDS_INSIDE_A_CLUSTER = 6
_MAX_ROOMY_ENDS = 12
_ROOMY, _TIGHT = 2.6, 1.5
"""The height of an end, in lines of text: with its code under its name, or beside it."""


def tree_top_height(study: Study, line_height: float, node: int | None = None) -> float:
    """Give the height that `paint_tree_top` would like, for a font with lines this high."""
    ends = _lay_out_top(study, node).lines
    return line_height * ends * (_ROOMY if ends <= _MAX_ROOMY_ENDS else _TIGHT)


def paint_tree_top(
    painter: QPainter,
    rect: QRectF,
    study: Study,
    palette: QPalette,
    shares_by: Weighting,
    node: int | None = None,
    colour_of: Callable[[int], str] | None = None,
) -> None:
    """Paint the tree down to its clusters, with shares, names, codes and stability.

    With a `node`, paint the clusters under it or, if there are none, its main branches.
    `colour_of` may give any node another colour than its cluster's, or "" for none.
    """
    rect, layout, ink = QRectF(rect), _lay_out_top(study, node), TreeColours(palette)
    font, pruning = painter.font(), study.typology.pruning
    natural = Lettering(painter, font).height
    line = min(rect.height() / layout.lines, 1.3 * _ROOMY * natural)
    scale = min(1, line / (1.15 * natural))
    unit = natural * scale
    plain, small = Lettering(painter, font, scale), Lettering(painter, font, 0.85 * scale)
    bold = Lettering(painter, font, scale, bold=True)

    def cluster_colour(node: int) -> str:
        cluster = layout.cluster[node]
        return "" if cluster == ABOVE_CUT else study.typology.colour(pruning[cluster])

    colour_of = colour_of or cluster_colour
    forks = layout.nodes[layout.unfolded[layout.nodes]][::-1]
    width = min(0.33 * rect.width(), unit * (3 + 4 * len(forks)))
    merges = forks if len(forks) else layout.nodes
    gaps = np.full(len(merges), min(2 * unit, 0.7 * width / len(merges)))
    x = rect.left() + unit + spread_heights(study.tree, merges, width, gaps)
    frame = Frame(layout, x, rect.top(), line, rect)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    paint_branches(painter, frame, ink, colour_of, unit / 12)
    paint_shares(frame, forks[1:].tolist(), lambda n: study.share(n, shares_by), small, ink.quiet)
    for end in layout.ends.tolist():
        box = frame.box(end, frame.tips + 0.4 * unit)
        painter.setPen(QPen(ink.quiet, unit / 30))
        painter.setBrush(QColor(colour_of(end) or ink.faint))
        painter.drawRect(QRectF(box.left(), frame.y(end) - 0.45 * unit, 0.9 * unit, 0.9 * unit))
        share = QRectF(box.left() + unit, box.top(), bold.width(percent(0.9999)), line)
        bold.write(share, percent(study.share(end, shares_by)), ink.text, align=1)
        box.setLeft(share.right() + 0.6 * unit)
        _write_name(box, study, end, plain, small, ink)
    painter.restore()


def _lay_out_top(study: Study, node: int | None) -> Layout:
    tree, pruning = study.tree, study.typology.pruning
    order = unfolding_order(tree, study.clustering.node_weights)
    layout = lay_out(tree, pruning, order, 1, root=node)
    if node is not None and layout.lines == 1:
        return lay_out(tree, pruning, order, _ENDS_INSIDE_A_CLUSTER, root=node)
    return layout


def _write_name(
    box: QRectF, study: Study, node: int, plain: Lettering, small: Lettering, ink: TreeColours
) -> None:
    """Write the name, with the code and the stability under it if there is room, else after it."""
    name, word = study.name(node), stability_word(study, node)
    code = small.fitted(study.tree.code(node), 0.35 * box.width(), middle=True)
    note = f"{code} · {word}" if word else code
    if box.height() >= 2 * plain.height:
        box = QRectF(box.left(), box.center().y() - plain.height, box.width(), plain.height)
        words = name.split(" ")
        fit = sum(plain.width(" ".join(words[:n])) <= box.width() for n in range(2, len(words) + 1))
        plain.write(box, " ".join(words[: fit + 1]), ink.text)
        name, box = " ".join(words[fit + 1 :]), box.translated(0, plain.height)
    taken = small.write(box, note, ink.quiet, align=bool(name)) + plain.height / 2
    plain.write(box.adjusted(0, 0, -taken, 0), name, ink.text)
