"""Processing and Python, on real places and on the metropolis.

Python's time is the pipeline's alone. Processing's adds reading its parameters and its log.
"""

import tempfile
from pathlib import Path

from measure import Row, duration, timed, within
from qgis.core import QgsApplication

from support.algorithms import processing
from support.blocks import lausanne, malta, olemps_v3
from support.studies import OLEMPS_DATES, inputs_of
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.pipeline import make_study
from urban_fabric.core.sample import sample_town, town_layers, write_town

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
LISTS = {Role.NETWORK: "NETWORKS", Role.WATER: "WATER", Role.BUILDINGS: "BUILDINGS"}


def parameters_of(uses, dates):
    """Give the algorithm and the parameters that say what `uses` says."""
    layers, choices = zip(*uses)
    if choices[0].role is Role.LABELLED:
        fields, years = [c.class_field for c in choices], [c.date for c in choices]
        return "fromblocks", {"BLOCKS": list(layers), "CLASS_FIELDS": fields, "DATES": years}
    lists = {name: [x for x, c in uses if c.role is role] for role, name in LISTS.items()}
    return "fromtopography", {
        **{name: found for name, found in lists.items() if found},
        "AREA": next(layer for layer, choice in uses if choice.role is Role.AREA),
        "START_FIELD": max(choice.start_field for choice in choices),
        "DATES": list(dates),
    }


def run(name, **parameters):
    return timed(lambda: processing().run(f"urbanfabric:{name}", parameters))[0]


def both_ways(name, uses, folder, dates=()):
    python, _ = timed(lambda: make_study(*inputs_of(uses, dates), folder / f"{name}.gpkg", SILENT))
    algorithm, parameters = parameters_of(uses, dates)
    seconds = run(algorithm, **parameters, OUTPUT=str(folder / f"{name} again.gpkg"))
    return Row(f"Study of {name}", f"Python {duration(python)}; Processing {duration(seconds)}")


def town(folder, blocks):
    write_town(sample_town(blocks=blocks), folder / f"{blocks}.gpkg")
    return town_layers(folder / f"{blocks}.gpkg")


def rows():
    application = QgsApplication([], False)
    application.initQgis()
    processing()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield both_ways("the sample", town(folder, 240), folder)
        if DATA.is_dir():
            yield both_ways("Olemps", olemps_v3(DATA), folder, OLEMPS_DATES)
            yield both_ways("Lausanne", lausanne(DATA), folder)
            yield both_ways("Malta", malta(DATA), folder)
        yield both_ways("the metropolis", town(folder, 25_000), folder)
        study, other = (str(folder / f"the {each}.gpkg") for each in ("metropolis", "sample"))
        blocks = f"{study}|layername=blocks_2008"
        steps = {
            "tables": {"STUDY": study, "OUTPUT": str(folder / "tables.xlsx")},
            "episodes": {"STUDY": study, "MEASURE": "density", "OUTPUT": study},
            "stability": {"STUDY": study, "OUTPUT": study},
            "reuse": {"STUDY": study, "OTHER": other, "OUTPUT": study},
            "classify": {"INPUT": blocks, "OUTPUT": str(folder / "classed.gpkg")},
        }
        for step, parameters in steps.items():
            yield within(f"`{step}` on the metropolis", run(step, **parameters))
