"""Whole studies for tests. They never change, so each is computed once."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from qgis.core import QgsCoordinateTransformContext

from support.blocks import malta, olemps_v3, polygons, use
from support.layers import box, layer_of
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.formats.pmml import GEOPENSIM_MODEL
from urban_fabric.core.inputs.choices import BlockSettings, Role
from urban_fabric.core.inputs.snapshot import take_snapshot
from urban_fabric.core.pipeline import compute_study
from urban_fabric.core.sample import sample_town, town_layers, write_town
from urban_fabric.core.store import save_study
from urban_fabric.core.study.settings import Settings, TreeSettings, Weighting
from urban_fabric.ui.open_study import OpenStudy

OLEMPS_DATES = (1956, 1966, 1976, 1989, 2002, 2012, 2022)
ALL_GROUND = TreeSettings(weighting=Weighting.PATHS, only_changed=False)
"""The published tree: all ground, changed or not, each path counting alike."""
GEOPENSIM = str(GEOPENSIM_MODEL)


def inputs_of(uses, dates=(), built_up_edge=True, **settings):
    """Turn (layer, choice) pairs into the pipeline's first two arguments."""
    context = QgsCoordinateTransformContext()
    snapshots = [take_snapshot(layer, choice, context) for layer, choice in uses]
    blocks = BlockSettings(tuple(c for _, c in uses), dates, built_up_edge=built_up_edge)
    return snapshots, Settings(blocks, **settings)


def study_of(uses, dates=(), earlier=None, **settings):
    return compute_study(*inputs_of(uses, dates, **settings), SILENT, earlier)


def all_ground(uses, dates=(), earlier=None, **settings):
    """Make a study whose tree holds unchanged ground too."""
    return study_of(uses, dates, earlier, **{"tree": ALL_GROUND, **settings})


def strips(*sequences, dates=None, field="kind"):
    """Make labelled layers in which each sequence, such as "C9>C3", is a 1 ha block of a row."""
    columns = list(zip(*(sequence.split(">") for sequence in sequences)))
    return [
        polygons(
            Role.LABELLED,
            *((box(100 * i, 0, 100 * i + 100, 100), code) for i, code in enumerate(codes)),
            fields=[f"{field}:string"],
            date=date,
            class_field=field,
        )
        for date, codes in zip(dates or range(2000, 3000, 10), columns)
    ]


@cache
def sample_study(blocks=240, **settings):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "town.gpkg"
        write_town(sample_town(blocks=blocks), path)
        return study_of(town_layers(path), **settings)


def published_study():
    """Give the sample under the published method: a richer tree, of whole blocks."""
    return sample_study(built_up_edge=False, model=GEOPENSIM, tree=ALL_GROUND, equal_stripes=True)


@cache
def olemps_study(data):
    return study_of(olemps_v3(data), OLEMPS_DATES)


@cache
def malta_study(data):
    return study_of(malta(data))


@cache
def made_up_study(leaves, dates=6, seed=0):
    """Make a grid of blocks in which each has a chronology of its own."""
    random, rows = np.random.default_rng(seed), {}
    while len(rows) < leaves:
        steps = random.integers(1, 11, dates)
        rows[tuple(f"C{code % 11 + 1}" for code in np.cumsum(steps) + random.integers(11))] = None
    side = int(np.ceil(np.sqrt(leaves)))
    corners = [(100 * (i % side), 100 * (i // side)) for i in range(leaves)]
    features = [(box(x, y, x + 100, y + 100), *row) for (x, y), row in zip(corners, rows)]
    layer = layer_of("made up", "Polygon", features, [f"c{d}:string" for d in range(dates)])
    return study_of(
        [use(layer, Role.LABELLED, 1950 + 5 * d, class_field=f"c{d}") for d in range(dates)]
    )


def opened(study, folder):
    """Save a study and open it. Call `close()` on the result when done."""
    path = Path(folder) / "study.gpkg"
    save_study(study, path)
    return OpenStudy(study, path)
