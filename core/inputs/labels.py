"""The classes that ready-made blocks come with."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..classes.codes import unify_dates
from ..common.errors import StudyError
from ..common.findings import Kind
from ..common.i18n import tr
from ..geometry.measurement import inner_points
from ..geometry.wkb import multi_point
from .choices import Role
from .cleaning import feature_count
from .reading import Layer


def with_codes(layers: Sequence[Layer]) -> list[Layer]:
    """Turn each class column into codes, spelt alike in all layers, and count blocks with none."""
    labelled = [layer for layer in layers if layer.choice.role is Role.LABELLED and layer.columns]
    columns = unify_dates([each.columns[each.choice.class_field] for each in labelled])
    coded = {}
    for layer, column in zip(labelled, columns):
        if column and not any(column):
            raise StudyError(
                tr(
                    "The field “{field}” of the layer “{layer}” is empty throughout.",
                    field=layer.choice.class_field,
                    layer=layer.choice.name,
                ),
                tr("Choose the field that holds each block's class."),
            )
        new = replace(layer, columns={**layer.columns, layer.choice.class_field: column})
        lacking = new.only(~_has_class(new))
        places = multi_point(inner_points(lacking.parts))
        coded[layer] = new.noting(Kind.NO_CLASS, feature_count(lacking), places)
    return [coded.get(layer, layer) for layer in layers]


def classed(layer: Layer) -> Layer:
    """Leave out the blocks that should have a class and have none."""
    return layer.only(_has_class(layer)) if layer.choice.role is Role.LABELLED else layer


def _has_class(layer: Layer) -> np.ndarray:
    return np.array([bool(code) for code in layer.columns[layer.choice.class_field]], bool)[
        layer.rows
    ]
