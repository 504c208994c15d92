"""What the charts say, and that they fit wherever they are painted."""

from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest
from qgis.PyQt.QtCore import QBuffer, QRect, QRectF, QSize
from qgis.PyQt.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPalette
from qgis.PyQt.QtSvg import QSvgGenerator, QSvgRenderer

from support.charts import (
    divided_study,
    long_series_study,
    measured_study,
    series_study,
    titled,
    words,
    wordy_study,
)
from support.studies import ALL_GROUND, malta_study, sample_study, strips, study_of
from urban_fabric.core.common.i18n import writing_in
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.pipeline import recluster
from urban_fabric.core.study.settings import Weighting
from urban_fabric.ui.charts.block import block_charts
from urban_fabric.ui.charts.catalogue import cluster_charts, study_charts

STUDIES = {
    "sample": sample_study,
    "measures": measured_study,
    "44 long names, 12 dates": wordy_study,
    "200 dates with gaps": long_series_study,
    "two dates, one leaf": lambda: study_of(strips("C9>C3")),
    "nothing changes": lambda: study_of(strips("C9>C9", "C3>C3", "->-")),
    "flat and negative": lambda: series_study([(0, 0), (-5, -5), (1e9, 1e9 + 1), (1e-7, None)]),
}


def all_charts(study):
    charts = study_charts(study) + block_charts(study, 0, 0)
    for node in (study.tree.root, *study.typology.pruning[:4]):
        charts += cluster_charts(study, node, int(study.clustering.histories_under(node)[0]))
    return charts


def font_of(pixels):
    font = QFont()
    font.setPixelSize(pixels)
    return font


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("name", STUDIES)
def test_nothing_overflows_and_no_words_collide(name, language):
    with writing_in(language):
        for chart in all_charts(STUDIES[name]()):
            for width, pixels in (345, 12), (260, 14), (1400, 30):
                sheet = chart.lay_out(width, QFontMetricsF(font_of(pixels)))
                page = QRectF(0, 0, width, sheet.bottom).adjusted(-1, -1, 1, 1)
                for shape in sheet.shapes:
                    bounds = shape.path.boundingRect()
                    assert page.contains(bounds.topLeft()), chart.title
                    assert page.contains(bounds.bottomRight()), chart.title
                assert all(page.contains(text.rect) for text in sheet.texts), chart.title
                for a, b in combinations(sheet.texts, 2):
                    assert not a.rect.adjusted(1, 1, -1, -1).intersects(b.rect), (a.text, b.text)


def test_a_worker_paints_each_chart_as_plain_vectors():
    def draw(chart):
        buffer, svg = QBuffer(), QSvgGenerator()
        svg.setOutputDevice(buffer)
        svg.setSize(QSize(400, 900))
        painter = QPainter(svg)
        chart.paint(painter, QRect(0, 0, 400, 900), QPalette())
        painter.end()
        return bytes(buffer.data())

    with ThreadPoolExecutor(1) as pool:
        for svg in pool.map(draw, all_charts(wordy_study()) + all_charts(measured_study())):
            assert QSvgRenderer(svg).isValid()
            assert b"<text" in svg and b"<image" not in svg and b"<b&" not in svg


@pytest.mark.parametrize(("paper", "ink"), [("white", "black"), ("#222222", "white")])
def test_words_follow_the_palette_and_stay_within_the_height(paper, ink):
    study, palette = sample_study(), QPalette()
    palette.setColor(QPalette.ColorRole.Base, QColor(paper))
    palette.setColor(QPalette.ColorRole.Text, QColor(ink))
    chart = titled(cluster_charts(study, study.tree.root, None), "Size")
    image = QImage(400, 200, QImage.Format.Format_RGB32)
    image.fill(QColor(paper))
    painter = QPainter(image)
    painter.setFont(font_of(20))
    height = chart.height_for(400, painter.fontMetrics())
    chart.paint(painter, QRectF(0, 50, 400, height), palette)
    painter.end()
    greens = np.frombuffer(image.constBits().asstring(400 * 200 * 4), np.uint8)[1::4]
    contrast = np.abs(greens.astype(int) - QColor(paper).green()).reshape(200, 400).max(axis=1)
    assert contrast.max() > 200
    assert 50 <= np.flatnonzero(contrast)[0] < np.flatnonzero(contrast)[-1] <= 50 + height


def test_a_cluster_is_told_in_figures_strips_and_bars():
    study = study_of(strips("C9>C9>C3", "C9>C3>C3", "C9>C3>C3", "C9>C9>C2"))
    prototype = study.histories.sequences.index(("C9", "C3", "C3"))
    charts = cluster_charts(study, study.tree.root, prototype)
    assert {chart.title: words(chart) for chart in charts[:3]} == {
        "Size": "4.0\xa0ha 100% of all clusters 4 blocks in 2020",
        "Most typical history": "C9 open land C3 houses 2000 2010 2020",
        "Commonest chronologies": "C3 houses C9 open land 75% C2 flats C9 open land 25% "
        "Classes in their order, whatever the dates. Shares are of hectares.",
    }
    bars = titled(charts, "Classes by date")
    assert [swatch.labels[-1] for swatch in bars.classes] == ["C2", "C3", "C9"]
    assert bars.shares.tolist() == [[0, 0, 1], [0, 0.5, 0.5], [0.25, 0.75, 0]]
    assert titled(charts, "When changes happen").shares.tolist() == [0.5, 0.5]


def test_shares_can_be_of_hectares():
    study = divided_study(3)
    study = recluster(study, ALL_GROUND, (), SILENT)
    for by, share in (Weighting.PATHS, 0.75), (Weighting.HECTARES, 0.5):
        bars = titled(cluster_charts(study, study.tree.root, None, by), "Classes by date")
        assert bars.shares[0, -1] == pytest.approx(share)
        assert ("hectares" in bars.caption) == (by is Weighting.HECTARES)


def test_rare_classes_share_a_colour_and_lose_no_ground():
    study = wordy_study()
    bars = titled(cluster_charts(study, study.tree.root, None), "Classes by date")
    assert (len(bars.classes), bars.classes[-1].name) == (12, "34 other classes")
    assert np.allclose(bars.shares.sum(axis=1), 1)


def test_flows_draw_the_ground_that_changed_and_say_how_much_that_is():
    (flows,) = study_charts(divided_study())
    assert "12.0\xa0ha, or 50% of the study" in flows.caption
    assert [swatch.labels[-1] for swatch in flows.classes] == ["C2", "C3", "C9"]
    assert np.argwhere(flows.amounts).tolist() == [[0, 2, 2], [1, 2, 1], [2, 1, 0]]


def test_the_sea_does_not_swamp_maltas_flows(shared_data):
    (flows,) = study_charts(malta_study(shared_data))
    changes = flows.amounts * (1 - np.eye(len(flows.classes)))
    period, old, new = np.unravel_index(changes.argmax(), changes.shape)
    largest = flows.dates[period], flows.classes[old].labels[-1], flows.classes[new].labels[-1]
    assert largest == (2012, "323", "243")
    assert changes.max() > 0.1 * flows.amounts[0].sum()


def test_series_have_a_prototype_and_a_spread_but_no_class_or_hectare():
    study = long_series_study()
    size, lines = cluster_charts(study, study.tree.root, 4)
    assert "ha" not in words(size)
    np.testing.assert_equal(lines.lines[1].values, study.histories.series[4, :, 0])
    low, high = lines.band
    assert (low[:50] <= lines.lines[0].values[:50]).all() and (low[:50] < high[:50]).all()
    (medians,) = study_charts(study)
    assert [line.swatch.name for line in medians.lines] == [c.name for c in study.clusters]


def test_a_lineage_shows_the_split_and_the_merge():
    study = divided_study()
    chart = titled(block_charts(study, 1, study.classes.codes[1].index("C9")), "Lineage")
    codes = [[box.swatch.labels[-1] for box in column] for column in chart.columns]
    assert codes == [["C9"], ["C9"], ["C3", "C3"], ["C2"]]
    assert (len(chart.links), chart.caption) == (5, "Split: 2000–2010. Merged: 2010–2020.")


def test_a_crowded_lineage_counts_its_smaller_blocks():
    study = divided_study(12)
    chart = titled(block_charts(study, 0, study.classes.codes[0].index("C9")), "Lineage")
    assert [box.tip for box in chart.columns[2] if not box.key] == ["8 smaller blocks"]


def test_a_lineage_bridges_a_date_without_a_block_and_follows_the_click_through_time():
    layers = strips(">".join(["C9"] * 12), ">".join(["C3"] * 12), ">".join(["C1"] * 12))
    layers[9][0].dataProvider().deleteFeatures([2])
    study = study_of(layers)
    chart = titled(block_charts(study, 11, study.classes.codes[11].index("C3")), "Lineage")
    assert chart.dates == study.dates[4:]
    assert [len(column) for column in chart.columns] == [1, 1, 1, 1, 1, 0, 1, 1]
    assert ((4, 0), (6, 0)) in chart.links
