"""Two studies' shares of the same clusters, side by side."""

from __future__ import annotations

from dataclasses import dataclass

from qgis.PyQt.QtCore import QRectF

from ...core.common.arrays import Floats
from ...core.common.i18n import percent, tr
from ...core.study.reference import Reuse
from ...core.study.settings import Weighting
from ...core.study.study import Study
from ...core.study.transfer import reused_shares
from .chart import Chart, LegendEntry
from .sheet import LEFT, Ink, Sheet


@dataclass(frozen=True, eq=False)
class SharePairs(Chart):
    """Under each cluster's name, a bar for each study, all at one scale."""

    studies: tuple[str, ...]
    clusters: tuple[LegendEntry, ...]
    shares: Floats
    """Studies by clusters."""
    longest: float
    """The share that takes the whole width, the same for each part of a long chart."""

    def draw(self, sheet: Sheet) -> None:
        em = sheet.em
        margin = min(max(map(sheet.measure, self.studies)), 0.3 * sheet.width)
        start = margin + 1.5 * em
        scale = (sheet.width - start - sheet.measure(percent(0.9999)) - em / 3) / self.longest
        for cluster, shares in zip(self.clusters, self.shares.T.tolist()):
            sheet.paragraph(cluster.name, Ink.TEXT)
            sheet.box(QRectF(0, sheet.bottom + 0.15 * em, 0.7 * em, 0.7 * em), cluster.colour)
            for study, share, fill in zip(self.studies, shares, (cluster.colour, Ink.EDGE)):
                line = sheet.take(1)
                sheet.write(QRectF(em, line.top(), margin, em), study, LEFT, Ink.FAINT)
                bar = QRectF(start, line.top() + 0.15 * em, share * scale, 0.7 * em)
                if share > 0:
                    sheet.box(bar, fill, f"{cluster.name}\n{study} · {percent(share)}")
                sheet.write(line.adjusted(bar.right() + em / 4, 0, 0, 0), percent(share))
            sheet.take(0.35)


def reused_chart(study: Study, reuse: Reuse, by: Weighting) -> SharePairs:
    """Set this study's shares against those of the study whose clusters it takes."""
    shares, by = reused_shares(study, reuse, by)
    title = tr("Shares of the hectares") if by is Weighting.HECTARES else tr("Shares of the pieces")
    clusters = tuple(LegendEntry(colour, f"{name} ({code})") for code, name, colour in reuse.labels)
    return SharePairs(title, "", (tr("Here"), reuse.reference.name), clusters, shares, shares.max())
