"""`urbanfabric:classify`: a PMML model applied to any layer or table."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from qgis.core import (
    QgsFeature,
    QgsFeatureRequest,
    QgsField,
    QgsFields,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsVectorLayer,
)

from ...core.common.i18n import tr, tr_noop, trn
from ...core.common.progress import Progress
from . import parameters as declare
from .algorithm import Algorithm, Outputs
from .parameters import Parameter, Source
from .run import Run

_CLASS = "class"


class Classify(Algorithm):
    """Copies a layer, adding the class that a model gives to each feature."""

    identifier = "classify"
    title = tr_noop("Classify with a model")
    help = tr_noop(
        "Gives each feature of a layer or table a class, in a new field named “class”. "
        "A field that already has that name is kept as “old_class”.\n\n"
        "The model is a PMML file, as KNIME, R, Weka, RapidMiner or sklearn2pmml export it: "
        "a decision tree, a rule set, a regression or an ensemble of them. With no file, the "
        "default model gives the classes C1 to C11 from the measures of a study's blocks.\n\n"
        "Each of the model's fields is read from the layer's field of the same name, in any letter "
        "case. Where the names differ, pair them under “Fields to match”."
    )

    def declare(self) -> list[Parameter]:
        return [
            QgsProcessingParameterFeatureSource("INPUT", tr("Layer or table"), [Source.TypeVector]),
            declare.file("MODEL", tr("Model (PMML)"), declare.PMML),
            declare.pairs(
                "FIELDS", tr("Fields to match"), (tr("In the model"), tr("In the layer"))
            ),
            QgsProcessingParameterFeatureSink("OUTPUT", tr("Classified")),
        ]

    def compute(self, run: Run) -> Outputs:
        from ...core.classes.model import match_fields
        from ...core.formats.pmml import GEOPENSIM_MODEL, read_model
        from .sink import write_sink

        parameters, context, progress = run.parameters, run.context, run.progress
        source = self.parameterAsSource(parameters, "INPUT", context)
        if source is None:
            raise QgsProcessingException(self.invalidSourceError(parameters, "INPUT"))
        fields, pairs = source.fields(), run.pairs("FIELDS")
        # Blocks that were measured with no kinds of building are for GeOpenSim's rules.
        has_kinds = fields.lookupField("house_share") >= 0 or "house_share" in pairs
        default = "" if has_kinds else GEOPENSIM_MODEL
        model = read_model(run.file("MODEL") or default, progress.part(0, 0.1))
        names = match_fields(model, fields.names(), pairs)

        as_they_are = QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
        found = source.getFeatures(QgsFeatureRequest(), as_they_are)
        features = list(progress.part(0.1, 0.3).each(found, source.featureCount()))
        columns = {
            field: _column(features, fields.field(name), field in model.numeric_fields, progress)
            for field, name in names.items()
        }
        classes = model.predict(columns or {"": [0] * len(features)}, progress.part(0.4, 0.7))
        if unclassed := classes.count(None):
            run.feedback.pushWarning(
                trn(
                    unclassed,
                    "{n} feature got no class: a value is missing, or outside the model's range.",
                    "{n} features got no class: values are missing, or outside the model's range.",
                )
            )

        def classified() -> Iterator[QgsFeature]:
            for feature, code in progress.part(0.7, 1).each(zip(features, classes), len(features)):
                feature.setAttributes([*feature.attributes(), code])
                yield feature

        layout = _with_class(fields), source.wkbType(), source.sourceCrs()
        return {"OUTPUT": write_sink(self, run, layout, classified())}


def _column(
    features: list[QgsFeature], field: QgsField, as_numbers: bool, progress: Progress
) -> Any:
    """Read a field for the model. Numbers held as text are read as people type them."""
    from ...core.formats.typed_numbers import read_numbers
    from ...core.inputs.reading import python_value

    name, values = field.name(), []
    for feature in features:
        progress.check()
        values.append(python_value(feature[name]))
    if field.isNumeric() or (as_numbers and any(isinstance(value, bool) for value in values)):
        return [math.nan if value is None else value for value in values]
    if not as_numbers:
        return values

    def name_cell(row: int) -> str:
        return tr("the field {field} of feature {id}", field=name, id=features[row].id())

    return read_numbers([str(value or "") for value in values], name_cell, progress=progress)


def _with_class(fields: QgsFields) -> QgsFields:
    extended = QgsFields(fields)
    spare = _CLASS
    while extended.lookupField(spare) >= 0:
        spare = f"old_{spare}"
    for index, name in enumerate(fields.names()):
        if name.casefold() == _CLASS:
            extended.rename(index, spare)
    # QgsField's constructors differ between Qt 5 and Qt 6; a memory layer's address does not.
    extended.append(QgsVectorLayer(f"None?field={_CLASS}:string", "", "memory").fields().at(0))
    return extended
