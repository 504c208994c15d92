"""Studies that are hard to print, and ways to read what was printed."""

import re
import shutil
import subprocess
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from qgis.PyQt.QtCore import QBuffer
from qgis.PyQt.QtGui import QColor, QImage

from support.blocks import polygons, use
from support.layers import box, layer_of
from support.studies import study_of
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.study.settings import TreeSettings
from urban_fabric.core.study.typology import Edit, edit_cluster

LONG_NAME = (
    "Former market gardens and orchards along the western bypass that became detached houses, "
    "then small blocks of flats, under the second local plan"
)


def cut(study, count):
    return study.pruned(cut_into(study.tree, count))


def renamed(study, *names):
    """Name the clusters in order, going round the names."""
    edits = {n: Edit(names[i % len(names)]) for i, n in enumerate(study.typology.pruning)}
    return replace(study, typology=replace(study.typology, edits=edits))


def reported(study, **settings):
    """Give a study the planner's settings for its report."""
    return replace(study, report=replace(study.report, **settings))


def commented(study, *comments):
    typology = study.typology
    for cluster, comment in zip(study.clusters, comments):
        typology = edit_cluster(
            typology, cluster.node, replace(typology.edit(cluster.node), comment=comment)
        )
    return replace(study, typology=typology)


def logo(colour="#00ff00"):
    image, png = QImage(60, 30, QImage.Format.Format_RGB32), QBuffer()
    image.fill(QColor(colour))
    image.save(png, "PNG")
    return png.data().data()


@cache
def split_field():
    """Make a field whose western half gets houses, beside a works: three clusters of 1 ha."""
    west, east, works = (box(x, 0, x + 100, 100) for x in (0, 100, 200))
    dates = {
        2000: ((box(0, 0, 200, 100), "C9"), (works, "C8")),
        2010: ((west, "C3"), (east, "C9"), (works, "C8")),
    }
    uses = [
        polygons(Role.LABELLED, *rows, fields=["kind:string"], date=date, class_field="kind")
        for date, rows in dates.items()
    ]
    return cut(study_of(uses, tree=TreeSettings(only_changed=False)), 3)


@cache
def series_study(lines, dates):
    """Make streets or squares whose value rises, falls or holds."""
    random, rows = np.random.default_rng(0), []
    for place in range(48):
        x, y = 100 * (place % 8), 100 * (place // 8)
        street = f"LINESTRING({x} {y}, {x + 100} {y + 30})"
        values = 500 + np.linspace(0, 300, dates) * (place % 3 - 1) + random.normal(0, 20, dates)
        rows.append((street if lines else box(x, y, x + 100, y + 100), *values.tolist()))
    fields = [f"v{date}:double" for date in range(dates)]
    layer = layer_of("counts", "LineString" if lines else "Polygon", rows, fields)
    uses = [use(layer, Role.SERIES, 1820 + d, value_field=f"v{d}") for d in range(dates)]
    return study_of(uses, tree=TreeSettings(measures=("value",)))


def poppler(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    return subprocess.run([program, *map(str, arguments)], capture_output=True, check=True).stdout


def pdf_pages(path):
    """Give each page's text, with single spaces."""
    text = poppler("pdftotext", "-raw", "-enc", "UTF-8", path, "-").decode()
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def pdf_image(path, page=1, dpi=200):
    return QImage.fromData(poppler("pdftoppm", "-r", dpi, "-f", page, "-l", page, path))


def pixels(image):
    """Give an image as rows of 0xRRGGBB."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    content = image.constBits().asstring(image.sizeInBytes())
    return np.frombuffer(content, np.uint32).reshape(image.height(), -1) & 0xFFFFFF


def colours_around(image, page, place, x, y, metres=0):
    """List the colours printed within some metres of a point of a placed map."""
    west, _, east, north = place.content.extent
    per_mm, mm_per_metre = image.width() / page.width, place.width / (east - west)
    column = round((place.x + (x - west) * mm_per_metre) * per_mm)
    row = round((place.y + (north - y) * mm_per_metre) * per_mm)
    reach = round(metres * mm_per_metre * per_mm)
    patch = pixels(image)[row - reach : row + reach + 1, column - reach : column + reach + 1]
    values, counts = np.unique(patch, return_counts=True)
    return {QColor(int(value)).name() for value in values[counts >= patch.size / 8]}


def size_in_mm(image):
    return tuple(
        round(1000 * side / image.dotsPerMeterX()) for side in (image.width(), image.height())
    )


def faults_of(path):
    """List a PDF's words that overlap or leave the margins, and its pages with little on them."""
    faults = []
    pages = poppler("pdftotext", "-bbox", path, "-").decode().split("<page ")[1:]
    for number, page in enumerate(pages, 1):
        size = np.array(re.match(r'width="(.+?)" height="(.+?)"', page).groups(), float)
        found = re.findall(r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)<', page)
        boxes, words = np.array([each[:4] for each in found], float), [each[4] for each in found]
        outside = (boxes[:, :2] < 40).any(axis=1) | (boxes[:, 2:] > size - [40, 25]).any(axis=1)
        faults += [(number, "outside", words[at]) for at in np.flatnonzero(outside)]
        common = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(
            boxes[:, None, :2], boxes[:, :2]
        )
        pairs = np.argwhere(np.triu((common > [0.7, 2.5]).all(axis=2), 1))
        faults += [(number, "overlap", words[one], words[other]) for one, other in pairs]
        if np.count_nonzero(boxes[:, 1] < size[1] - 70) < 5:
            faults.append((number, "blank"))
    return faults
