"""Each output of each algorithm, found from the provider, and inputs with which it can be run."""

import re
from typing import NamedTuple

from qgis.core import QgsProcessingContext, QgsProcessingFeedback

from support.layers import box, layer_of
from support.pmml import document, model, split
from support.studies import strips, study_of
from urban_fabric.core.store import save_study
from urban_fabric.ui.processing.provider import ALGORITHMS


class Output(NamedTuple):
    algorithm: type
    name: str
    suffix: str
    is_study: bool

    def __str__(self):
        return f"{self.algorithm.identifier} {self.name}"


def every_output():
    return [
        Output(algorithm, each.name(), _suffix(each), each.description().startswith("Study"))
        for algorithm in ALGORITHMS
        for each in algorithm().declare()
        if each.isDestination()
    ]


def _suffix(parameter):
    kinds = parameter.fileFilter() if hasattr(parameter, "fileFilter") else "*.gpkg"
    return re.search(r"\*\.(\w+)", kinds)[1]


def inputs_in(folder):
    """Give a function that makes each algorithm's inputs. One that it lacks fails its tests."""
    study, pmml = folder / "input.gpkg", folder / "model.pmml"
    save_study(study_of(strips(*("C9>C3", "C1>C1", "C9>C9", "C9>C5") * 3)), study)
    pmml.write_text(document(model("TreeModel", split("x", 20))))

    def row(name, fields, values, size=100):
        rows = [(box(100 * i, 0, 100 * i + size, size), *values(i)) for i in range(40)]
        return layer_of(name, "Polygon", rows, fields)

    def blocks():
        codes = {2000: lambda i: ["C9"], 2010: lambda i: [f"C{i % 3 + 1}"]}
        return [row(f"blocks_{date}", ["code:string"], codes[date]) for date in codes]

    def series():
        fields = ["v2000:double", "v2010:double"]
        layer = row("series", fields, lambda i: [1, 2 + i // 10])
        return {"INPUT": layer, "VALUE_FIELDS": ["v2000", "v2010"]}

    def topography():
        houses = [row(f"houses_{date}", [], lambda i: [], date - 1990) for date in (2000, 2010)]
        return {"BLOCKS": row("plots", [], lambda i: []), "BUILDINGS": houses}

    of_study = {"STUDY": str(study)}
    makers = {
        "fromlayers": lambda: {"LAYERS": blocks()},
        "fromtopography": topography,
        "fromblocks": lambda: {"BLOCKS": blocks(), "CLASS_FIELDS": "code"},
        "fromseries": series,
        "seriesepisodes": series,
        "classify": lambda: {"INPUT": row("x", ["x:double"], lambda i: [i]), "MODEL": str(pmml)},
        "episodes": lambda: of_study | {"MEASURE": "area"},
        "reuse": lambda: of_study | {"OTHER": str(study)},
        "teach": lambda: of_study | {"ALIKE": ["C9>C3", "C1>C1"]},
        **dict.fromkeys(("report", "tables", "stability"), of_study.copy),
    }
    return lambda identifier: makers[identifier]()


def run_into(output, path, inputs, feedback=None):
    """Run an algorithm with one of its outputs at `path`."""
    parameters = {**inputs(output.algorithm.identifier), "OUTPUT": "TEMPORARY_OUTPUT"}
    parameters[output.name] = str(path)
    context, feedback = QgsProcessingContext(), feedback or QgsProcessingFeedback()
    return output.algorithm().create().run(parameters, context, feedback, {}, False)[0]
