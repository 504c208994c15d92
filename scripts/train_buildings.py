"""Train the model of buildings, and write it as PMML: `train_buildings.py DATA_FOLDER`.

It is a multinomial logistic regression on the logarithms of a complex's measures, each with a few
hinges. Being smooth and small, it carries over from town to town better than a forest does.
Distance to other buildings is left out: learnt in towns, it makes a works of every lone farmhouse.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from qgis.core import QgsApplication, QgsCoordinateTransformContext, QgsVectorLayer
from sklearn.linear_model import LogisticRegression

from urban_fabric.core.blocks.buildings.footprints import footprints_of
from urban_fabric.core.blocks.buildings.kinds import HEIGHT_MODEL, MAIN_KINDS, SHAPE_MODEL
from urban_fabric.core.blocks.buildings.shape import complex_measures, complexes
from urban_fabric.core.classes.building_kinds import SHED_AREA
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.common.ragged import sums
from urban_fabric.core.inputs.choices import BlockSettings, LayerChoice, Role
from urban_fabric.core.inputs.crs import working_crs
from urban_fabric.core.inputs.dating import dated_layers
from urban_fabric.core.inputs.snapshot import take_snapshot
from urban_fabric.core.inputs.study_layers import clean_inputs, read_inputs

TOWNS = {
    "Lingolsheim": "lingolsheim/popComp.shp",
    "Olemps": "olemps/v3/BATIMENT.shp",
    "Delft": "delft/tudelft.osm.pbf|layername=multipolygons",
}
CREDIT = (
    "Trained on the buildings of Lingolsheim and Olemps (IGN, BD TOPO) and of Delft\n"
    "  (OpenStreetMap's contributors), with the uses and dwellings that those sources give."
)
HINGES = {
    "area": (150, 400, 1500),
    "depth": (6, 10),
    "elongation": (),
    "convexity": (),
    "height": (6, 9, 13),
}
"""Where the slope of each measure may change."""
_C = 1.0


@dataclass(frozen=True)
class Examples:
    """The complexes of one town whose fields tell their kind."""

    measures: dict[str, np.ndarray]
    kinds: np.ndarray


def buildings_of(data: Path, town: str) -> QgsVectorLayer:
    layer = QgsVectorLayer(f"{data}/{TOWNS[town]}", town)
    if layer.fields().indexOf("building") >= 0:
        layer.setSubsetString("building IS NOT NULL")
    return layer


def examples_of(layer: QgsVectorLayer) -> Examples:
    """Measure a layer as a study would, and label each complex by most of its footprint."""
    choice = LayerChoice(Role.BUILDINGS, layer.name(), layer.id())
    read = read_inputs([take_snapshot(layer, choice, QgsCoordinateTransformContext())], [1], SILENT)
    clean_inputs(read, working_crs(read), SILENT)
    pool = footprints_of(dated_layers(read, [1], BlockSettings(), SILENT), [1], SILENT)
    group = complexes(pool, 0)
    votes = np.array([sums(group, pool.areas * (pool.declared.uses == k)) for k in MAIN_KINDS])
    area = sums(group, pool.areas)
    told = np.flatnonzero((area >= SHED_AREA) & (votes.max(axis=0) >= area / 2))
    return Examples(complex_measures(pool, 0, group, told, SILENT), votes.argmax(axis=0)[told])


def terms(with_height: bool) -> Iterator[tuple[str, float]]:
    """Yield each term, ln(max(measure, floor)), as its measure and its floor."""
    for name, hinges in HINGES.items():
        if with_height or name != "height":
            yield from ((name, floor) for floor in (0.01, *hinges))


def design(measures: dict[str, np.ndarray], with_height: bool) -> np.ndarray:
    return np.log([np.maximum(measures[name], floor) for name, floor in terms(with_height)]).T


def fit(towns: Sequence[Examples], with_height: bool) -> LogisticRegression:
    """Weigh each town alike, and each complex by the root of its area, as blocks sum areas."""
    tables, kinds, weights = [], [], []
    for town in towns:
        table = design(town.measures, with_height)
        known = ~np.isnan(table).any(axis=1)
        if known.mean() > 0.5:
            weight = np.sqrt(town.measures["area"][known])
            tables.append(table[known])
            kinds.append(town.kinds[known])
            weights.append(1000 * weight / weight.sum())
    model = LogisticRegression(C=_C, max_iter=20_000)
    return model.fit(np.vstack(tables), np.concatenate(kinds), np.concatenate(weights))


def as_pmml(model: LogisticRegression, with_height: bool) -> str:
    used = list(terms(with_height))
    fields = dict.fromkeys(name for name, _ in used)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f"<!--\n  Written by scripts/train_buildings.py.\n  {CREDIT}\n-->",
        '<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4">',
        '<Header description="The kind of a group of touching footprints"/>',
        "<DataDictionary>",
        *(f'  <DataField name="{f}" optype="continuous" dataType="double"/>' for f in fields),
        '  <DataField name="kind" optype="categorical" dataType="string">',
        *(f'    <Value value="{kind.word}"/>' for kind in MAIN_KINDS),
        "  </DataField>",
        "</DataDictionary>",
        '<RegressionModel functionName="classification" normalizationMethod="softmax">',
        "<MiningSchema>",
        *(f'  <MiningField name="{name}"/>' for name in fields),
        '  <MiningField name="kind" usageType="target"/>',
        "</MiningSchema>",
        "<LocalTransformations>",
    ]
    for name, floor in used:
        lines += [
            f'  <DerivedField name="{name} from {floor}" optype="continuous" dataType="double">',
            f'    <Apply function="ln"><Apply function="max"><FieldRef field="{name}"/>'
            f'<Constant dataType="double">{floor}</Constant></Apply></Apply>',
            "  </DerivedField>",
        ]
    lines.append("</LocalTransformations>")
    for kind, intercept, slopes in zip(MAIN_KINDS, model.intercept_, model.coef_):
        lines.append(f'<RegressionTable targetCategory="{kind.word}" intercept="{intercept:.4f}">')
        for (name, floor), slope in zip(used, slopes):
            lines.append(
                f'  <NumericPredictor name="{name} from {floor}" coefficient="{slope:.4f}"/>'
            )
        lines.append("</RegressionTable>")
    return "\n".join([*lines, "</RegressionModel>", "</PMML>", ""])


def write_models(towns: Sequence[Examples], by_shape: Path, by_height: Path) -> None:
    for path, with_height in ((by_shape, False), (by_height, True)):
        path.write_text(as_pmml(fit(towns, with_height), with_height), encoding="utf-8")


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QgsApplication([], False)
    application.initQgis()
    found = [examples_of(buildings_of(Path(sys.argv[1]), town)) for town in TOWNS]
    write_models(found, SHAPE_MODEL, HEIGHT_MODEL)
    application.exitQgis()
