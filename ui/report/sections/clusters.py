"""A page for each cluster."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ....core.common.i18n import number, percent, tr
from ....core.common.progress import Progress
from ....core.results import profiles
from ....core.study.study import Cluster
from ....core.study.validation import stability_figure, stability_word
from ....core.symbology.views import paint_focus
from ...charts.catalogue import cluster_charts
from ...charts.chart import Chart
from ..drawings import CHART_POINTS, chart_band
from ..facts import Facts
from ..flow import Flow
from ..framing import extent_around, telling_surveys
from ..map_panels import MapPanel
from ..page import ACCENT, GREY, Band, Box, band_of, beside, overlay, rule, stack
from ..symbologies import paint_classes_of, paint_only, without_sea
from ..typeset import BODY, CAPTION, HEADING, SUBTITLE, text

_PLATE_TITLE = replace(CAPTION, colour=ACCENT)
_TITLE_HEIGHT = 4.0
_GUTTER, _GAP = 6.0, 3.0
_LOWER_SHARE = 0.52
_COLUMNS = 3
_VAST = 0.1
"""From this share, an unchanged cluster keeps its pale colour: a dark one would flood the map."""
_ONE_PLATE, _TWO_PLATES = 60.0, 112.0
"""The least height that they need."""


def write_clusters(facts: Facts, flow: Flow, progress: Progress) -> None:
    study = facts.study
    flow.chapter(tr("Cluster by cluster"), shown=False)
    for index, cluster in progress.each(enumerate(study.clusters), len(study.clusters)):
        prototype = int(study.clustering.members[facts.assessment.prototypes[index]])
        size, *charts = cluster_charts(study, cluster.node, prototype, facts.by)
        flow.new_page()
        flow.add(_head(cluster, index + 1, len(study.typology.pruning), flow.width))
        flow.add(chart_band(size, flow.width, titled=False, points=BODY.points), gap=1.5)
        flow.paragraph(*_sentences(facts, cluster))
        ways = (_in_columns(charts, flow.width, count) for count in (1, 2, _COLUMNS))
        below = min(ways, key=lambda band: band.height)
        room = flow.room - below.height - 4
        flow.add(_maps(facts, cluster, flow.width, max(room, _ONE_PLATE)), gap=4)
        if room >= _ONE_PLATE:
            flow.add(below)
        else:  # Many measures are compared, and their charts run over.
            for start in range(0, len(charts), _COLUMNS):
                flow.add(_in_columns(charts[start : start + _COLUMNS], flow.width, _COLUMNS), gap=4)
    flow.new_page()


def _head(cluster: Cluster, place: int, count: int, width: float) -> Band:
    rank = text(tr("Cluster {place} of {count}", place=place, count=count), SUBTITLE, width - 9)
    name = text(f"{cluster.name} ({cluster.code})", HEADING.sized(14), width - 9, 3)
    words = stack([rank, name])
    chip = band_of(Box(cluster.colour, GREY), 6, words.height - 1).moved(0, 0.5)
    return stack([overlay([chip, words.moved(9)]), rule(width, ACCENT, 0.4)], 1.5)


def _sentences(facts: Facts, cluster: Cluster) -> Iterator[str]:
    study = facts.study
    group = profiles.weigh(study, study.clustering.histories_under(cluster.node), facts.by)
    shares = profiles.change_shares(study, group)
    if not shares.any():
        yield tr("Nothing in it changed between these dates.")
    elif study.histories.series is None:
        peak = int(shares.argmax())
        yield tr(
            "Its busiest period is {first}–{last}, when {share} of it changed class.",
            first=study.dates[peak],
            last=study.dates[peak + 1],
            share=percent(shares[peak]),
        )
    if len(study.typology.pruning) > 1:
        yield tr("Its silhouette is {value}.", value=number(facts.silhouette(cluster.node), 2))
    if word := stability_word(study, cluster.node):
        agreement = stability_figure(study, cluster.node)
        yield tr("It is {verdict} (stability {value}).", verdict=word, value=agreement)
    if cluster.hidden:
        yield tr("It is hidden on the overview maps.")


def _maps(facts: Facts, cluster: Cluster, width: float, height: float) -> Band:
    """Show where a cluster lies and, if there is room, the classes that its blocks went through."""
    study, histories = facts.study, facts.study.clustering.histories_under(cluster.node)
    surveys = telling_surveys(study, cluster.node)
    symbology = without_sea(study, paint_focus(study, cluster.node))
    if not study.clustering.encoded.changed[histories].any():
        surveys = surveys[-1:]
        if study.share(cluster.node, facts.by) >= _VAST:
            symbology = paint_only(study, [cluster.node])
    where = facts.plate(symbology, surveys)
    changing, lower = np.intersect1d(histories, profiles.changing_class(study)), Band()
    if height >= _TWO_PLATES and len(changing):
        symbology = paint_classes_of(study, changing)
        closer = extent_around(study, symbology, surveys, facts.extent)
        classes = replace(facts.plate(symbology, surveys), extent=closer)
        if not classes.arrange(width, height * _LOWER_SHARE - _TITLE_HEIGHT).is_cut:
            lower = _titled(
                tr("Its blocks that changed, by class"), classes, width, height * _LOWER_SHARE
            )
    upper = _titled(tr("Where it lies"), where, width, height - lower.height - _GAP)
    return stack([upper, lower], _GAP)


def _titled(title: str, plate: MapPanel, width: float, height: float) -> Band:
    maps = plate.band(width, height - _TITLE_HEIGHT).moved(0, _TITLE_HEIGHT)
    return overlay([text(title, _PLATE_TITLE, width), maps])


def _in_columns(charts: Sequence[Chart], width: float, count: int) -> Band:
    """Put each chart under the shortest column so far."""
    step, columns = (width + _GUTTER) / count, [Band()] * count
    points = BODY.points if len(charts) == 1 else CHART_POINTS
    for chart in charts:
        shortest = min(range(count), key=lambda column: columns[column].height)
        columns[shortest] = stack(
            [columns[shortest], chart_band(chart, step - _GUTTER, points=points)], _GAP
        )
    return beside(columns, step)
