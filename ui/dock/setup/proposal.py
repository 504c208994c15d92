"""The use of each layer of a project: our guess, unless the user has said otherwise."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from qgis.core import QgsProject, QgsVectorLayer, QgsVectorLayerFeatureSource
from qgis.PyQt.QtCore import QObject, QTimer, pyqtBoundSignal, pyqtSignal

from ....core.blocks.choices import LayerChoice, Role
from ....core.blocks.uses import Use, find_field
from ....core.marks import STUDY_PROPERTY
from ....core.naming import SUBLAYER_MARK
from ....core.proposal.guess import propose
from ....core.proposal.sketch import Glance, Shape, Sketch, glance_at, sketch_layer
from ....core.words import tr
from ...sample import SAMPLE_PROPERTY
from ...task import Jobs

_FILE_PROVIDERS = ("ogr", "memory", "delimitedtext", "spatialite")
_PAUSE_MILLISECONDS = 300
_ROLE_ORDER = [*Role, None]


class Proposal(QObject):
    """Follows a project's layers. Their rows are read in the background, one layer at a time.

    The sample town and the user's own layers never mix: whichever came last is proposed, and
    each keeps its own changes.
    """

    changed = pyqtSignal()

    def __init__(self, project: QgsProject, parent: QObject) -> None:
        super().__init__(parent)
        self.sketches: list[Sketch] = []
        """Those proposed for use come first. A change by the user moves none."""
        self._project = project
        self._guesses: dict[str, Use] = {}
        self._glances: dict[str, Glance] = {}
        self._watched: set[str] = set()
        self._seen_in_use: set[str] = set()
        self._on_sample = False
        self._edits: dict[bool, dict[str, Use]] = {False: {}, True: {}}
        self._soon = QTimer(self)
        self._soon.setSingleShot(True)
        self._soon.timeout.connect(self.refresh)
        self._jobs = Jobs(self)
        self._jobs.busy_changed.connect(self._after_glance)
        for signal in self._project_signals():
            signal.connect(self._schedule)

    @property
    def uses(self) -> dict[str, Use]:
        """By layer id, in the order of `sketches`."""
        edits = self._edits[self._on_sample]
        keys = (sketch.layer_id for sketch in self.sketches)
        return {key: edits.get(key) or self._guesses.get(key, Use()) for key in keys}

    @property
    def is_edited(self) -> bool:
        return any(use != self._guesses.get(key, Use()) for key, use in self.uses.items())

    @property
    def is_settled(self) -> bool:
        """Whether every layer has been looked at."""
        return not (self._jobs.busy or self._soon.isActive())

    def layer(self, layer_id: str) -> QgsVectorLayer | None:
        return self._project.mapLayer(layer_id)

    def find(self, choice: LayerChoice) -> LayerChoice | None:
        """Point a saved choice at its layer, known by its id or else by a name of its own."""
        by_id = [sketch for sketch in self.sketches if sketch.layer_id == choice.layer_id]
        by_name = [
            sketch
            for sketch in self.sketches
            if sketch.name in (choice.name, choice.name.rpartition(SUBLAYER_MARK)[2])
        ]
        found = by_id or by_name
        if len(found) != 1:
            return None
        spellings: dict = {
            setting: find_field(found[0].fields, getattr(choice, setting))
            or getattr(choice, setting)
            for setting in ("start_field", "end_field", "class_field", "value_field", "key_field")
        }
        return replace(choice, layer_id=found[0].layer_id, **spellings)

    def edit(self, uses: dict[str, Use]) -> None:
        """Keep the user's word on some layers. A new study area takes the place of the old."""
        edits = self._edits[self._on_sample]
        if any(use.role is Role.AREA for use in uses.values()):
            edits.update({key: Use() for key, use in self.uses.items() if use.role is Role.AREA})
        edits.update(uses)
        self.changed.emit()

    def take_up(self, uses: dict[str, Use]) -> None:
        """Use these layers, and no other."""
        self._on_sample = all(map(self._is_sample, uses))
        self._edits[self._on_sample] = {
            s.layer_id: uses.get(s.layer_id, Use()) for s in self.sketches
        }
        self.refresh()

    def forget_edits(self) -> None:
        self._edits[self._on_sample].clear()
        self.changed.emit()

    def refresh(self) -> None:
        """Catch up with the project now."""
        self._soon.stop()
        sketches = self._sketch_layers()
        families = {
            is_sample: propose([s for s in sketches if self._is_sample(s.layer_id) == is_sample])
            for is_sample in (False, True)
        }
        self._choose_family(sketches, families)
        self._guesses = families[self._on_sample]
        self.sketches = sorted(sketches, key=self._rank)
        self._glance_at_next()
        self.changed.emit()

    def detach(self) -> None:
        """Stop following the project."""
        self._jobs.abandon()
        self._soon.stop()
        for signal in self._project_signals():
            signal.disconnect(self._schedule)
        for layer in map(self.layer, self._watched):
            if layer is not None:
                for signal in _content_signals(layer):
                    signal.disconnect(self._look_again)
        self._watched.clear()

    def _project_signals(self) -> list[pyqtBoundSignal]:
        root = self._project.layerTreeRoot()
        return [
            root.addedChildren,
            root.removedChildren,
            root.nameChanged,
            self._project.layersRemoved,
        ]

    def _schedule(self, *_: object) -> None:
        self._soon.start(0)

    def _look_again(self) -> None:
        self._glances.pop(self.sender().id(), None)
        self._schedule()

    def _sketch_layers(self) -> list[Sketch]:
        present = self._project.mapLayers().keys()
        self._watched &= present
        self._seen_in_use &= present
        memories: list[dict] = [self._glances, *self._edits.values()]
        for known in memories:
            for key in known.keys() - present:
                del known[key]
        sketches = {}
        for node in self._project.layerTreeRoot().findLayers():
            layer = node.layer()
            if not isinstance(layer, QgsVectorLayer) or layer.customProperty(STUDY_PROPERTY):
                continue
            if layer.id() not in self._watched:
                self._watched.add(layer.id())
                for signal in _content_signals(layer):
                    signal.connect(self._look_again)
            sketch = sketch_layer(layer, node.parent().name())
            if layer.isValid() and sketch.shape is not Shape.OTHER:
                sketches[layer.id()] = replace(
                    sketch, glance=self._glances.get(layer.id(), Glance())
                )
        return list(sketches.values())

    def _is_sample(self, layer_id: str) -> bool:
        return bool(self._project.mapLayer(layer_id).customProperty(SAMPLE_PROPERTY))

    def _choose_family(self, sketches: list[Sketch], families: dict[bool, dict[str, Use]]) -> None:
        in_use = {
            key
            for uses in families.values()
            for key, use in uses.items()
            if use.role not in (None, Role.AREA)
        }
        newcomers = [s.layer_id for s in sketches if s.layer_id in in_use - self._seen_in_use]
        self._seen_in_use |= in_use
        if newcomers:
            self._on_sample = self._is_sample(newcomers[0])
        elif not families[self._on_sample]:
            self._on_sample = bool(families[True])

    def _rank(self, sketch: Sketch) -> tuple[int, tuple[int, ...], str]:
        use = self._guesses.get(sketch.layer_id, Use())
        return _ROLE_ORDER.index(use.role), use.dates, sketch.name.casefold()

    def _unread(self) -> list[QgsVectorLayer]:
        keys = (each.layer_id for each in self.sketches if each.layer_id not in self._glances)
        return [layer for layer in map(self.layer, keys) if layer is not None]

    def _glance_at_next(self) -> None:
        unread = self._unread()
        if self._jobs.busy or not unread:
            return
        layer = min(unread, key=lambda each: each.providerType() not in _FILE_PROVIDERS)
        self._glances[layer.id()] = Glance()
        self._jobs.start(
            tr("Looking at “{layer}”", layer=layer.name()),
            partial(glance_at, QgsVectorLayerFeatureSource(layer), sketch_layer(layer)),
            partial(self._keep_glance, layer.id()),
        )

    def _keep_glance(self, layer_id: str, glance: Glance) -> None:
        if layer_id in self._glances:
            self._glances[layer_id] = glance
        self._glance_at_next()

    def _after_glance(self, busy: bool) -> None:
        """Guess again at once after the last layer, and now and then on the way to it."""
        if not busy and not self._unread():
            self._schedule()
        elif not busy and not self._soon.isActive():
            self._soon.start(_PAUSE_MILLISECONDS)


def _content_signals(layer: QgsVectorLayer) -> list[pyqtBoundSignal]:
    return [
        layer.updatedFields,
        layer.dataSourceChanged,
        layer.subsetStringChanged,
        layer.afterCommitChanges,
    ]
