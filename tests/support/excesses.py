"""Inputs past each limit, at their real size. Run as a script, it prints how each one ends."""

import json
import os
import resource
import sys
import time
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from support.blocks import polygons
from support.faults import in_fork, start_qgis_to_fork
from support.layers import box
from support.pmml import TRUE, compare, document, model, node, number_field
from support.studies import inputs_of, strips
from urban_fabric.core.clustering import cluster_sequences
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.evolution.result import PathRule
from urban_fabric.core.formats.dissimilarity import read_dissimilarity
from urban_fabric.core.formats.pmml import read_model
from urban_fabric.core.formats.series import read_series_table
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.pipeline import compute_study
from urban_fabric.core.study.settings import TreeSettings

MAX_BYTES = 1_000_000_000
MAX_SECONDS = 20
"""Of processor time, and generous: the caps catch what runs away, and time nothing."""


def study(uses, **settings):
    return partial(compute_study, *inputs_of(uses, **settings), SILENT)


def dates(folder):
    return study(strips(">".join(["C1"] * 201), dates=range(1800, 2001)))


def identifiers_for_classes(folder):
    return study(strips(*(f"z{number}>y{number}" for number in range(5000))))


def all_paths(folder):
    """Strips that cross from date to date have 10 to the power of 12 sequences."""
    north = [(box(50 * i, 0, 50 * i + 50, 500), f"C{i + 1}") for i in range(10)]
    east = [(box(0, 50 * i, 500, 50 * i + 50), f"C{i + 1}") for i in range(10)]
    labelled = partial(polygons, Role.LABELLED, fields=["kind:string"], class_field="kind")
    uses = [labelled(*(east if date % 2 else north), date=date) for date in range(2000, 2012)]
    return study(uses, tree=TreeSettings(PathRule.ALL_PATHS))


def histories(count):
    def make(folder):
        codes = np.array([f"C{number}" for number in range(1, 12)])
        steps = np.indices([10] * 6).reshape(6, -1).T[:count] + 1
        return partial(cluster_sequences, codes[steps.cumsum(axis=1) % 11])

    return make


def file(read, name, text):
    def make(folder):
        (folder / name).write_text(text(), encoding="utf-8")
        return partial(read, folder / name)

    return make


def huge(read, name):
    def make(folder):
        with (folder / name).open("wb") as sparse:
            sparse.truncate(3_000_000_000)
        return partial(read, folder / name)

    return make


def swollen_workbook(folder):
    with (
        ZipFile(folder / "table.xlsx", "w", ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as sheet,
    ):
        for _ in range(401):
            sheet.write(b" " * 1_000_000)
    return partial(read_dissimilarity, folder / "table.xlsx")


def pmml(inside):
    return lambda: document(model("TreeModel", inside()))


def deep_tree():
    return f"<Node>{TRUE}{node(1, compare('x', 'lessOrEqual', 1))}" * 50_001 + "</Node>" * 50_001


def many_fields():
    fields = "".join(map(number_field, ("class", *range(5001))))
    schema = "".join(f'<MiningField name="{name}"/>' for name in range(5001))
    leaves = (node(1, compare(name, "lessOrEqual", 1)) for name in range(5001))
    return document(model("TreeModel", node(1, TRUE, *leaves), schema=schema), fields)


EXCESSES = {
    "dates": (dates, "201 dates.*at most 200"),
    "classes": (identifiers_for_classes, "different classes, and the limit is 1,000"),
    "all paths": (all_paths, "Follow “Each piece of ground”"),
    "histories": (histories(100_001), "100,001 distinct histories.*at most 100,000"),
    "memory": (histories(90_000), "90,000 histories needs about .* GB"),
    "PMML size": (huge(read_model, "huge.pmml"), "200 MB"),
    "PMML elements": (
        file(read_model, "wide.pmml", pmml(lambda: node(1, TRUE, node(1) * 1_000_000))),
        "2,000,000 XML elements",
    ),
    "PMML depth": (file(read_model, "deep.pmml", pmml(deep_tree)), "50,000 levels"),
    "PMML nesting": (
        file(read_model, "nested.pmml", pmml(lambda: "<Extension>" * 1_000_000)),
        "100 nested",
    ),
    "PMML fields": (file(read_model, "fields.pmml", many_fields), "5,000 fields"),
    "dissimilarity size": (huge(read_dissimilarity, "huge.csv"), "25 MB"),
    "series size": (huge(read_series_table, "huge.csv"), "100 MB"),
    "cells": (
        file(read_series_table, "cells.csv", lambda: ("1," * 999 + "1\n") * 5001),
        "5,000,000 cells",
    ),
    "workbook": (swollen_workbook, "400 MB"),
}


def under_caps(work):
    used = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    seconds = int(time.process_time()) + MAX_SECONDS
    resource.setrlimit(resource.RLIMIT_DATA, (used + MAX_BYTES, resource.RLIM_INFINITY))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, resource.RLIM_INFINITY))
    try:
        work()
    except StudyError as error:
        return {"ending": "refused", "message": str(error)}
    return {"ending": "accepted"}


if __name__ == "__main__":
    application = start_qgis_to_fork()
    folder = Path(sys.argv[1])
    endings = {
        name: in_fork(lambda make=make: under_caps(make(folder)))
        for name, (make, _) in EXCESSES.items()
    }
    print(json.dumps(endings), flush=True)
    os._exit(0)
