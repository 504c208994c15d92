"""One run of an algorithm: the values that it was given, its log and its progress."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from qgis.core import (
    QgsFeatureRequest,
    QgsMapLayer,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsProviderRegistry,
    QgsProviderSublayerDetails,
    QgsVectorLayer,
)

from ...core.common.errors import StudyError
from ...core.common.i18n import tr
from ...core.common.progress import Listener, Progress
from ...core.formats.year_names import SUBLAYER_MARK

if TYPE_CHECKING:
    from ...core.inputs.snapshot import Snapshot
    from ...core.study.study import Study


class Run:
    """Reads values by their parameter's name. One that the algorithm lacks reads as unset."""

    def __init__(
        self,
        algorithm: QgsProcessingAlgorithm,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> None:
        self._algorithm = algorithm
        self.parameters = parameters
        self.context = context
        self.feedback = feedback
        self.progress = Progress(_Feedback(feedback))

    def text(self, name: str) -> str:
        # Processing would read a list, such as DATES=[1956, 2008], as no text.
        if isinstance(given := self.parameters.get(name), (list, tuple)):
            return ",".join("" if item is None else str(item) for item in given)
        return self._read("String", name).strip()

    def items(self, name: str) -> list[str]:
        """Split text at commas or semicolons."""
        return [item.strip() for item in re.split("[,;]", self.text(name)) if item.strip()]

    def rows(self, name: str) -> list[tuple[str, str]]:
        """Read a table of two columns, without its empty rows."""
        cells = [str(cell or "").strip() for cell in self._read("Matrix", name)]
        return list(filter(any, zip_longest(cells[::2], cells[1::2], fillvalue="")))

    def pairs(self, name: str) -> dict[str, str]:
        return {key: value for key, value in self.rows(name) if key}

    def file(self, name: str) -> str:
        return self._read("File", name)

    def output(self, name: str = "OUTPUT") -> str:
        """Give the path to write, which is empty for an optional output that is not wanted."""
        return self._read("FileOutput", name)

    def study(self, name: str, progress: Progress) -> Study:
        from ...core.store import load_study

        return load_study(self.file(name), progress.part(0, 1, tr("Opening the study")))

    def switch(self, name: str) -> bool:
        return self._read("Boolean", name)

    def option(self, name: str, options: Sequence[Any]) -> Any:
        return options[self._read("Enum", name)]

    def amount(self, name: str) -> float | None:
        return self._read("Double", name) if self.text(name) else None

    def count(self, name: str) -> int | None:
        return self._read("Int", name) if self.text(name) else None

    def layer(self, name: str) -> QgsVectorLayer:
        """Give a layer, which is None only if its parameter is optional."""
        from ...core.inputs.snapshot import nothing_selected

        given: Any = self.parameters.get(name)
        # Processing accepts a source's definition for a layer, then reads it as no layer at all.
        is_source = isinstance(given, QgsProcessingFeatureSourceDefinition)
        values = {name: given.source} if is_source else self.parameters
        layer = self._algorithm.parameterAsVectorLayer(values, name, self.context)
        if is_source and layer is None:
            raise StudyError(
                tr("The layer “{layer}” cannot be read.", layer=given.source.staticValue()),
                tr("Choose it again."),
            )
        if is_source and given.selectedFeaturesOnly:
            if not layer.selectedFeatureCount():
                raise nothing_selected(layer.name())
            return layer.materialize(QgsFeatureRequest().setFilterFids(layer.selectedFeatureIds()))
        return None if layer is None else self._unzipped(layer)

    def layers(self, name: str) -> list[QgsVectorLayer]:
        layers = self._read("LayerList", name)
        for layer in layers:
            if not isinstance(layer, QgsVectorLayer):
                raise StudyError(
                    tr("“{layer}” is not a vector layer.", layer=layer.name()),
                    tr("Take it out of {parameter}.", parameter=name),
                )
        return [self._unzipped(layer) for layer in layers]

    def all_layers(self, name: str) -> list[QgsMapLayer]:
        """Give layers of any kind. The bare path of a file stands for every layer in it."""
        given = self.parameters.get(name)
        layers: list[QgsMapLayer] = []
        for item in given if isinstance(given, (list, tuple)) else [given]:
            found = self._sublayers(item) if isinstance(item, str) else []
            found = found or self._algorithm.parameterAsLayerList(
                {name: [item]}, name, self.context
            )
            if not found:
                raise StudyError(
                    tr("The layer “{layer}” cannot be read.", layer=item), tr("Choose it again.")
                )
            layers += found
        return list({layer.id(): layer for layer in layers}.values())

    def zones(self) -> Snapshot | None:
        from ...core.results.zones import snapshot_zones

        layer = self.layer("ZONES")
        return None if layer is None else snapshot_zones(layer, self.context.transformContext())

    def name_of(self, layer: QgsMapLayer) -> str:
        """Give a layer's name. Processing names one given as a path after its file alone."""
        if self.context.temporaryLayerStore().mapLayer(layer.id()) is None:
            return layer.name()
        parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
        if layer.providerType() not in ("ogr", "gdal") or not parts.get("path"):
            return layer.name()
        file = _stem(parts["path"])
        inner = (
            parts.get("layerName")
            or PurePath(parts.get("vsiSuffix") or "").stem
            or _opened(parts["path"], parts.get("layerId") or 0)
        )
        return SUBLAYER_MARK.join(dict.fromkeys(filter(None, (file, inner))))

    def _sublayers(self, path: str) -> list[QgsMapLayer]:
        """Open the layers of a file, named as QGIS would name them. A path may be a zip's."""
        if not os.path.exists(path):  # noqa: PTH110
            return []
        found = QgsProviderRegistry.instance().querySublayers(path)
        found = [each for each in found if each.providerKey() in ("ogr", "gdal")]
        found = [each for each in found if ".pdf" not in each.uri().lower()]
        options = QgsProviderSublayerDetails.LayerOptions(self.context.transformContext())
        layers = [each.toLayer(options) for each in found]
        for layer in layers:
            inner = layer.source().partition("layername=")[2].partition("|")[0] or layer.name()
            names = (_stem(path), inner if len(layers) > 1 else "")
            layer.setName(SUBLAYER_MARK.join(dict.fromkeys(filter(None, names))))
        return layers

    def _unzipped(self, layer: QgsVectorLayer) -> QgsVectorLayer:
        """QGIS 3.22 finds no fields in a zipped geodatabase that is given by its plain path."""
        if layer.fields().count() or not re.match(r"(?!/vsi).*\.zip(\||$)", layer.source(), re.I):
            return layer
        return QgsVectorLayer(f"/vsizip/{layer.source()}", self.name_of(layer), "ogr")

    def _read(self, kind: str, name: str) -> Any:
        return getattr(self._algorithm, f"parameterAs{kind}")(self.parameters, name, self.context)


def _stem(path: str) -> str:
    return PurePath(PurePath(path).name.removesuffix(".zip")).stem


def _opened(path: str, number: int) -> str:
    """Name the layer that QGIS takes from a file of several, when the path names none."""
    found = QgsProviderRegistry.instance().providerMetadata("ogr").querySublayers(path)
    names = {each.layerNumber(): each.name() for each in found}
    return names.get(number, "") if len(names) > 1 else ""


class _Feedback(Listener):
    def __init__(self, feedback: QgsProcessingFeedback) -> None:
        self.feedback = feedback
        self.stage = ""

    def report(self, stage: str, fraction: float) -> None:
        if stage != self.stage:
            self.stage = stage
            self.feedback.setProgressText(stage)
        self.feedback.setProgress(100 * fraction)

    def is_cancelled(self) -> bool:
        return self.feedback.isCanceled()
