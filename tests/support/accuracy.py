"""How often the default classes are right, against the uses that a town's own fields give.

The truth is read here in the plainest way, apart from the product's reading of the same fields.
"""

import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCoordinateTransformContext,
    QgsFeatureRequest,
    QgsVectorLayer,
)
from scipy.spatial import cKDTree
from train_buildings import TOWNS, buildings_of, examples_of, write_models

from support.blocks import olemps_v3, use
from support.studies import study_of
from urban_fabric.core.blocks.buildings import kinds
from urban_fabric.core.inputs.choices import Role

FAMILIES = ("houses", "flats", "mixed housing", "mixed use", "activity")
_FAMILY_OF = {"C3": 0, "C2": 1, "C4": 2, "C5": 2, "C6": 3, "C7": 3, "C8": 4}
HOUSE, FLATS, ACTIVITY, ANNEX, UNKNOWN = range(5)
_OSM = {
    **dict.fromkeys(("house", "detached", "terrace", "semidetached_house"), HOUSE),
    **dict.fromkeys(("apartments", "dormitory"), FLATS),
    **dict.fromkeys(("industrial", "commercial", "retail", "office", "warehouse"), ACTIVITY),
    **dict.fromkeys(("university", "school", "church", "hospital"), ACTIVITY),
    **dict.fromkeys(("shed", "garage", "garages", "roof"), ANNEX),
}


def _true_kind(feature):
    values = {name.upper(): value for name, value in zip(feature.fields().names(), feature)}
    if "BUILDING" in values:
        return _OSM.get(values["BUILDING"], UNKNOWN)
    usage = str(values["USAGE1"])
    if usage.startswith("R") and "sidentiel" in usage:
        return FLATS if (values["NB_LOGTS"] or 0) >= 4 else HOUSE
    return ANNEX if usage == "Annexe" else UNKNOWN if usage.startswith("Indiff") else ACTIVITY


def stripped(layer, *kept):
    """Copy a layer without its fields, but for those named."""
    copy = layer.materialize(QgsFeatureRequest())
    names = copy.fields().names()
    copy.dataProvider().deleteAttributes([i for i, n in enumerate(names) if n.upper() not in kept])
    copy.updateFields()
    return copy


@cache
def _examples(data, town):
    return examples_of(buildings_of(data, town))


@contextmanager
def trained_without(data, town):
    """Have studies use a model of buildings that never saw this town."""
    with tempfile.TemporaryDirectory() as folder:
        shape, height = Path(folder, "shape.pmml"), Path(folder, "height.pmml")
        write_models([_examples(data, other) for other in TOWNS if other != town], shape, height)
        with patch.multiple(kinds, SHAPE_MODEL=shape, HEIGHT_MODEL=height):
            yield


def _streets(data, town):
    if town == "Olemps":
        return olemps_v3(data)[:-1]
    if town == "Lingolsheim":
        return []
    ways = QgsVectorLayer(f"{data}/delft/tudelft.osm.pbf|layername=lines", "ways")
    ways.setSubsetString("highway NOT IN ('footway', 'path', 'steps', 'cycleway', 'service')")
    return [use(ways, Role.NETWORK)]


def _families(shares):
    """Apply the method's thresholds to blocks by (house, flats, activity) footprint."""
    house, flats, activity = shares.T
    working, stacked = activity / shares.sum(axis=1), flats / np.maximum(house + flats, 1e-9)
    rules = [working > 0.75, working >= 0.25, stacked > 0.75, stacked >= 0.25]
    return np.select(rules, [4, 3, 1, 2], 0)


def confusion(data, town, kept=None):
    """Count built blocks, as true families by ours. `kept` names the only fields that we may read.

    A block counts if the fields tell the use of half its footprint or more. Dense town fabric is in
    no family, and goes by the kinds of its buildings.
    """
    layer = buildings_of(data, town)
    given = layer if kept is None else stripped(layer, *kept)
    with trained_without(data, town):
        study = study_of([*_streets(data, town), use(given, Role.BUILDINGS)], (2020, 2021))
    crs = QgsCoordinateReferenceSystem.fromWkt(study.blocks.crs)
    transform = QgsCoordinateTransform(layer.crs(), crs, QgsCoordinateTransformContext())
    features, stock = list(layer.getFeatures()), study.blocks.stock
    spots = [transform.transform(f.geometry().pointOnSurface().asPoint()) for f in features]
    own = np.column_stack([stock.spots.real, stock.spots.imag])
    nearest = cKDTree([(spot.x(), spot.y()) for spot in spots]).query(own)[1]
    true, ours = (
        stock.housing[-1] @ np.eye(5)[each]
        for each in (np.array([*map(_true_kind, features)])[nearest], stock.kinds)
    )
    codes = np.array(study.classes.codes[-1])
    told = true[:, :3].sum(axis=1)
    rows = np.isin(codes, ["C1", *_FAMILY_OF]) & (told > 0) & (told >= true[:, UNKNOWN])
    said = [_FAMILY_OF.get(code, -1) for code in codes[rows]]
    said = np.where(np.equal(said, -1), _families(ours[rows, :3] + 1e-9), said)
    return np.bincount(5 * _families(true[rows, :3]) + said, minlength=25).reshape(5, 5)


def accuracy(counts):
    return np.trace(counts) / counts.sum()
