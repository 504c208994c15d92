"""The use of each layer of a project: our guess, unless the user has said otherwise."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from qgis.core import QgsMapLayer, QgsProject, QgsVectorLayer
from qgis.PyQt.QtCore import QObject, QTimer, pyqtBoundSignal, pyqtSignal

from ....core.common.i18n import tr
from ....core.common.layer_properties import STUDY_PROPERTY
from ....core.formats.year_names import SUBLAYER_MARK
from ....core.inputs.choices import LayerChoice, Role
from ....core.inputs.layer_config import LayerConfig, find_field
from ....core.inputs.proposal.guess import propose
from ....core.inputs.proposal.layer_profile import (
    UNREAD,
    GeometryKind,
    LayerProfile,
    RowSample,
    profile_layer,
)
from ....core.inputs.proposal.sampling import LOCAL_PROVIDERS, sampler
from ...lifetime import listen, on_detach
from ...sample import SAMPLE_PROPERTY
from ...task import Jobs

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
        self.profiles: list[LayerProfile] = []
        """Those proposed for use come first. A change by the user moves none."""
        self.others: list[LayerProfile] = []
        """The layers that can have no role, such as points, tables and map services."""
        self._project = project
        self._reading = ""
        self._guesses: dict[str, LayerConfig] = {}
        self._samples: dict[str, RowSample] = {}
        self._watched: set[str] = set()
        self._seen_in_use: set[str] = set()
        self._on_sample = False
        self._edits: dict[bool, dict[str, LayerConfig]] = {False: {}, True: {}}
        self._soon = QTimer(self)
        self._soon.setSingleShot(True)
        self._soon.timeout.connect(self.refresh)
        self._jobs = Jobs(self)
        self._jobs.busy_changed.connect(self._after_glance)
        for signal in self._project_signals():
            listen(self, signal, self._schedule)
        on_detach(self, self._unwatch_layers)

    @property
    def uses(self) -> dict[str, LayerConfig]:
        """By layer id, in the order of `profiles`."""
        edits = self._edits[self._on_sample]
        keys = (profile.layer_id for profile in self.profiles)
        return {key: edits.get(key) or self._guesses.get(key, LayerConfig()) for key in keys}

    @property
    def is_edited(self) -> bool:
        return any(use != self._guesses.get(key, LayerConfig()) for key, use in self.uses.items())

    @property
    def is_settled(self) -> bool:
        """Whether every layer has been looked at."""
        return not (self._jobs.busy or self._soon.isActive())

    @property
    def unread(self) -> set[str]:
        """The layers whose rows have yet to count in the guesses."""
        waiting = {layer.id() for layer in self._unread()} | {self._reading} - {""}
        return waiting if self._jobs.busy else set()

    def layer(self, layer_id: str) -> QgsMapLayer | None:
        return self._project.mapLayer(layer_id)

    def find(self, choice: LayerChoice) -> LayerChoice | None:
        """Point a saved choice at its layer, known by its id or else by a name of its own."""
        by_id = [profile for profile in self.profiles if profile.layer_id == choice.layer_id]
        by_name = [
            profile
            for profile in self.profiles
            if profile.name in (choice.name, choice.name.rpartition(SUBLAYER_MARK)[2])
        ]
        found = by_id or by_name
        if len(found) != 1:
            return None
        spellings: dict = {
            setting: find_field(found[0].fields, getattr(choice, setting))
            or getattr(choice, setting)
            for setting in (
                "start_field",
                "end_field",
                "class_field",
                "value_field",
                "key_field",
                "kind_field",
            )
        }
        return replace(choice, layer_id=found[0].layer_id, **spellings)

    def edit(self, uses: dict[str, LayerConfig]) -> None:
        """Keep the user's word on some layers. A new study area takes the place of the old."""
        edits = self._edits[self._on_sample]
        if any(use.role is Role.AREA for use in uses.values()):
            edits.update(
                {key: LayerConfig() for key, use in self.uses.items() if use.role is Role.AREA}
            )
        edits.update(uses)
        self.changed.emit()

    def take_up(self, uses: dict[str, LayerConfig]) -> None:
        """Use these layers, and no other."""
        self._on_sample = all(map(self._is_sample, uses))
        self._edits[self._on_sample] = {
            s.layer_id: uses.get(s.layer_id, LayerConfig()) for s in self.profiles
        }
        self.refresh()

    def forget_edits(self) -> None:
        self._edits[self._on_sample].clear()
        self.changed.emit()

    def refresh(self) -> None:
        """Catch up with the project now."""
        self._soon.stop()
        every = self._profile_layers()
        profiles = [profile for profile in every if profile.shape is not GeometryKind.OTHER]
        self.others = [profile for profile in every if profile.shape is GeometryKind.OTHER]
        families = {
            is_sample: propose([s for s in profiles if self._is_sample(s.layer_id) == is_sample])
            for is_sample in (False, True)
        }
        self._choose_family(profiles, families)
        self._guesses = families[self._on_sample]
        self.profiles = sorted(profiles, key=self._rank)
        self._glance_at_next()
        self.changed.emit()

    def _unwatch_layers(self) -> None:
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
        self._samples.pop(self.sender().id(), None)
        self._schedule()

    def _profile_layers(self) -> list[LayerProfile]:
        present = self._project.mapLayers().keys()
        self._watched &= present
        self._seen_in_use &= present
        memories: list[dict] = [self._samples, *self._edits.values()]
        for known in memories:
            for key in known.keys() - present:
                del known[key]
        profiles = {}
        for node in self._project.layerTreeRoot().findLayers():
            layer = node.layer()
            if layer is None or layer.customProperty(STUDY_PROPERTY):
                continue
            if layer.id() not in self._watched:
                self._watched.add(layer.id())
                for signal in _content_signals(layer):
                    signal.connect(self._look_again)
            profile = profile_layer(layer, node.parent().name())
            profiles[layer.id()] = replace(profile, sample=self._samples.get(layer.id(), UNREAD))
        return list(profiles.values())

    def _is_sample(self, layer_id: str) -> bool:
        return bool(self._project.mapLayer(layer_id).customProperty(SAMPLE_PROPERTY))

    def _choose_family(
        self, profiles: list[LayerProfile], families: dict[bool, dict[str, LayerConfig]]
    ) -> None:
        in_use = {
            key
            for uses in families.values()
            for key, use in uses.items()
            if use.role not in (None, Role.AREA)
        }
        newcomers = [s.layer_id for s in profiles if s.layer_id in in_use - self._seen_in_use]
        self._seen_in_use |= in_use
        if newcomers:
            self._on_sample = self._is_sample(newcomers[0])
        elif not families[self._on_sample]:
            self._on_sample = bool(families[True])

    def _rank(self, profile: LayerProfile) -> tuple[int, tuple[int, ...], str]:
        use = self._guesses.get(profile.layer_id, LayerConfig())
        return _ROLE_ORDER.index(use.role), use.dates, profile.name.casefold()

    def _unread(self) -> list[QgsMapLayer]:
        keys = (each.layer_id for each in self.profiles if each.layer_id not in self._samples)
        return [layer for layer in map(self.layer, keys) if layer is not None]

    def _glance_at_next(self) -> None:
        unread = self._unread()
        if self._jobs.busy or not unread:
            return
        uses = self.uses
        layer = min(
            unread, key=lambda x: (not uses[x.id()].role, x.providerType() not in LOCAL_PROVIDERS)
        )
        self._samples[layer.id()] = UNREAD
        self._reading = layer.id()
        self._jobs.start(
            tr("Looking at “{layer}”", layer=layer.name()),
            sampler(layer),
            partial(self._keep_glance, layer.id()),
        )

    def _keep_glance(self, layer_id: str, sample: RowSample) -> None:
        if layer_id in self._samples:
            self._samples[layer_id] = sample
        self._glance_at_next()

    def _after_glance(self, busy: bool) -> None:
        """Guess again at once after the last layer, and now and then on the way to it."""
        if not busy and not self._unread():
            self._schedule()
        elif not busy and not self._soon.isActive():
            self._soon.start(_PAUSE_MILLISECONDS)


def _content_signals(layer: QgsMapLayer) -> list[pyqtBoundSignal]:
    if not isinstance(layer, QgsVectorLayer):
        return [layer.dataSourceChanged]
    return [
        layer.updatedFields,
        layer.dataSourceChanged,
        layer.subsetStringChanged,
        layer.afterCommitChanges,
    ]
