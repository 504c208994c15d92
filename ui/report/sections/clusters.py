"""A page for each cluster."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ....core.progress import Progress
from ....core.study import profiles
from ....core.study.study import Cluster
from ....core.style.paintings import paint_focus
from ....core.words import number, percent, tr
from ...charts.catalogue import cluster_charts
from ...charts.chart import Chart
from ...dendrogram.figure import stability_word
from ..drawings import chart_band
from ..facts import Facts
from ..flow import Flow
from ..framing import extent_around, telling_surveys
from ..maps import paint_classes_of
from ..page import ACCENT, GREY, Band, Box, band_of, beside, overlay, rule, stack
from ..typeset import BODY, CAPTION, HEADING, SUBTITLE, text

_PLATE_TITLE = replace(CAPTION, colour=ACCENT)
_GUTTER = 6.0
_COLUMNS = 3
_ONE_PLATE, _TWO_PLATES = 60.0, 112.0
"""The least height that they need."""


def write_clusters(facts: Facts, flow: Flow, progress: Progress) -> None:
    study = facts.study
    flow.chapter(tr("Cluster by cluster"), shown=False)
    for index, cluster in progress.each(enumerate(study.clusters), len(study.clusters)):
        prototype = int(study.grouping.members[facts.assessment.prototypes[index]])
        size, *charts = cluster_charts(study, cluster.node, prototype, facts.by)
        flow.new_page()
        flow.add(_head(cluster, index + 1, len(study.typology.pruning), flow.width))
        flow.add(chart_band(size, flow.width, titled=False, points=BODY.points), gap=1.5)
        flow.paragraph(*_sentences(facts, cluster))
        below = _in_columns(charts, flow.width)
        room = flow.room - below.height - 4
        flow.add(_maps(facts, cluster, flow.width, max(room, _ONE_PLATE)), gap=4)
        if room >= _ONE_PLATE:
            flow.add(below)
        else:  # Many measures are compared, and their charts run over.
            for start in range(0, len(charts), _COLUMNS):
                flow.add(_in_columns(charts[start : start + _COLUMNS], flow.width), gap=4)
    flow.new_page()


def _head(cluster: Cluster, place: int, count: int, width: float) -> Band:
    rank = text(tr("Cluster {place} of {count}", place=place, count=count), SUBTITLE, width - 9)
    name = text(f"{cluster.name} ({cluster.code})", HEADING.sized(14), width - 9, 3)
    words = stack([rank, name])
    chip = band_of(Box(cluster.colour, GREY), 6, words.height - 1).moved(0, 0.5)
    return stack([overlay([chip, words.moved(9)]), rule(width, ACCENT, 0.4)], 1.5)


def _sentences(facts: Facts, cluster: Cluster) -> Iterator[str]:
    study = facts.study
    group = profiles.weigh(study, study.grouping.histories_under(cluster.node), facts.by)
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
        agreement = number(study.typology.stability[cluster.node], 2)
        yield tr("It is {verdict} (stability {value}).", verdict=word, value=agreement)
    if cluster.hidden:
        yield tr("It is hidden on the overview maps.")


def _maps(facts: Facts, cluster: Cluster, width: float, height: float) -> Band:
    """Show where a cluster lies and, if its classes change, what they were at its telling dates."""
    study, surveys = facts.study, telling_surveys(facts.study, cluster.node)
    where = facts.plate(paint_focus(study, cluster.node), surveys)
    plates = {tr("Where it lies"): where}
    histories = study.grouping.histories_under(cluster.node)
    if height >= _TWO_PLATES and set(histories) & set(profiles.changing_class(study)):
        classes = facts.plate(paint_classes_of(study, cluster.node), surveys)
        closer = extent_around(study, cluster.node, surveys, facts.extent)
        plates[tr("The classes of its blocks")] = replace(classes, extent=closer)
    bands, left = [], height + 2
    for index, (title, plate) in reversed(list(enumerate(plates.items(), 1))):
        heading = text(title, _PLATE_TITLE, width)
        band = stack([heading, plate.band(width, left / index - 2 - heading.height)])
        bands.insert(0, band)
        left -= band.height + 2
    return stack(bands, 2)


def _in_columns(charts: Sequence[Chart], width: float) -> Band:
    """Put each chart under the shortest column so far."""
    count = _COLUMNS if len(charts) > 2 else max(len(charts), 1)
    step = (width + _GUTTER) / count
    columns = [Band()] * count
    for chart in charts:
        shortest = min(range(count), key=lambda column: columns[column].height)
        columns[shortest] = stack([columns[shortest], chart_band(chart, step - _GUTTER)], 3)
    return beside(columns, step)
