import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from qgis.PyQt.QtCore import QBuffer, QRectF, QSize
from qgis.PyQt.QtGui import QColor, QFont, QImage, QPainter, QPalette
from qgis.PyQt.QtSvg import QSvgGenerator

from support.pruner import as_chain
from support.studies import made_up_study, sample_study, strips, study_of
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.i18n import percent
from urban_fabric.core.common.palette import PALETTE, pale
from urban_fabric.core.study.settings import Weighting
from urban_fabric.core.study.typology import Edit
from urban_fabric.ui.dendrogram.chronology import tell
from urban_fabric.ui.dendrogram.figure import paint_tree_top, tree_top_height
from urban_fabric.ui.dendrogram.ink import TreeColours

PAPER = QPalette(QColor("white"))


def paint(device, rect, study, by=Weighting.PATHS, **options):
    with QPainter(device) as painter:
        font = QFont()
        font.setPixelSize(12)
        painter.setFont(font)
        paint_tree_top(painter, rect, study, PAPER, by, **options)


def svg_of(study, **options):
    file, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(file)
    generator.setSize(QSize(1200, 900))
    paint(generator, QRectF(0, 0, 1200, 900), study, **options)
    return bytes(file.data()).decode()


def texts_of(study, **options):
    return list(map(unescape, re.findall(r">([^<]*)</text>", svg_of(study, **options))))


def with_typology(study, **changes):
    return replace(study, typology=replace(study.typology, **changes))


@pytest.mark.parametrize("by", Weighting)
def test_a_worker_paints_each_clusters_name_code_and_share_and_those_of_branches(by):
    study = sample_study()
    with ThreadPoolExecutor() as pool:
        texts = pool.submit(texts_of, study, by=by).result()
    for cluster in study.clusters:
        assert {cluster.name, cluster.code, percent(study.share(cluster.node, by))} <= set(texts)
    for half in study.tree.children(study.tree.root):
        assert percent(study.share(half, by)) in texts


def test_clusters_are_marked_solid_or_fragile_once_measured():
    study = sample_study()
    first, second, *_ = study.clusters
    texts = texts_of(with_typology(study, stability={first.node: 0.75, second.node: 0.74}))
    marks = [text for text in texts if " · " in text]
    assert marks == [f"{first.code} · reliable", f"{second.code} · uncertain"]


def test_a_cluster_opens_into_its_main_branches_in_the_colours_given():
    study = made_up_study(300)
    node = max(study.typology.pruning, key=lambda node: study.share(node, Weighting.PATHS))
    codes = [text for text in texts_of(study, node=node) if text.startswith("E.")]
    assert len(codes) == 6
    assert all(code.startswith(study.tree.code(node) + ".") for code in codes)
    assert "#123456" in svg_of(study, node=node, colour_of=lambda _: "#123456")


@pytest.mark.parametrize("count", [1, 2, 25])
@pytest.mark.parametrize("squeeze", [1, 0.4])
def test_nothing_is_painted_outside_the_rectangle_however_long_the_names(count, squeeze):
    study = as_chain(made_up_study(300))
    study = study.pruned(cut_into(study.tree, count))
    names = ["W" * 400, "many words " * 40]
    study = with_typology(
        study, edits={node: Edit(names[node % 2]) for node in study.typology.pruning}
    )
    height = round(squeeze * tree_top_height(study, 14))
    image = QImage(500, height + 100, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    paint(image, QRectF(50, 50, 400, height), study)
    pixels = np.frombuffer(image.bits().asstring(image.sizeInBytes()), np.uint32).reshape(-1, 500)
    rows, columns = np.nonzero(pixels != 0xFFFFFFFF)
    assert rows.min() >= 49 and rows.max() <= height + 50
    assert columns.min() >= 49 and 400 < columns.max() <= 450


def test_a_tree_of_one_leaf_is_one_named_line():
    study = study_of(strips("C9>C3", "C9>C3"))
    assert texts_of(study) == ["100%", study.clusters[0].name, "E"]


def test_a_history_is_told_without_its_repeats_and_gaps():
    study = study_of(strips("C9>C9>C3>C3"))
    assert tell(study, ("C9", "-", "C9", "C3"), dated=False) == "open land → houses"
    assert tell(study, ("C9", "-", "C3", "C3"), dated=True) == "open land → houses (2020)"


@pytest.mark.parametrize(
    "paper, text", [("white", "black"), ("#323232", "#aaa"), ("#737373", "#111")]
)
def test_lines_and_small_text_stand_out_in_each_of_qgiss_themes(paper, text):
    palette = QPalette()
    palette.setColor(QPalette.ColorRole.Base, QColor(paper))
    palette.setColor(QPalette.ColorRole.Text, QColor(text))
    ink = TreeColours(palette)
    for colour in (ink.quiet, ink.cut, *map(ink.stroke, (*PALETTE, *map(pale, PALETTE)))):
        assert abs(colour.lightness() - ink.paper.lightness()) > 100
