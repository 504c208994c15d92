"""The one object that holds an open study. Views listen to it, and never to each other."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum
from functools import partial
from pathlib import Path

from qgis.PyQt.QtCore import QObject, pyqtSignal

from ..core.clustering.quality import Assessment
from ..core.clustering.tree import Pruning, Tree
from ..core.common.errors import StudyError
from ..core.common.i18n import tr
from ..core.pipeline import recluster
from ..core.results.zones import Zones
from ..core.study.carry_over import carry_typology
from ..core.study.classification import Correction
from ..core.study.corrections import correct
from ..core.study.settings import TreeSettings, Weighting
from ..core.study.study import Study
from ..core.study.typology import Edit, edit_cluster, start_typology
from ..core.study.validation import assess_study
from ..core.symbology.views import (
    Symbology,
    paint_classes,
    paint_clusters,
    paint_focus,
    paint_silhouettes,
)
from .saver import Saver
from .task import Jobs

MAX_CLUSTERS = 200
"""Views keep a pruning within this, since no map can show more."""
_UNDO_STEPS = 100


class View(Enum):
    """What the map shows."""

    CLUSTERS = "clusters"
    CLASSES = "classes"
    FOCUS = "focus"
    """The chosen node alone."""
    SILHOUETTES = "silhouettes"
    OTHER = "other"
    """A painting that a panel supplied."""


class OpenStudy(QObject):
    """A study with its file, its undo history and what the planner is looking at.

    Every change replaces `study` whole, is one step of undo, and is saved in the background.
    """

    rebuilt = pyqtSignal()
    """The tree is another one, so node numbers mean something else. `changed` follows."""
    changed = pyqtSignal()
    """`study` was replaced. During a drag this comes at each move."""
    settled = pyqtSignal()
    """A change is complete: the moment for anything slow to follow it."""
    looked = pyqtSignal()
    """`survey`, `view`, `chosen`, `block`, `selected` or `shares_by` changed."""
    assessed = pyqtSignal()
    pick_wanted = pyqtSignal()
    """The planner wants to click a block on the map."""
    hovered_changed = pyqtSignal()
    zoom_wanted = pyqtSignal(int)
    """The planner wants to see this node on the map."""
    selection_wanted = pyqtSignal(int)
    places_wanted = pyqtSignal(bytes)
    """The planner wants to see this WKB, in the study's CRS."""
    failed = pyqtSignal(object)
    """Carries a `StudyError`."""

    def __init__(self, study: Study, path: Path, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.study = study
        self.path = path
        self.is_dragging = False
        self.survey = len(study.dates) - 1
        self.view = View.CLUSTERS
        self.chosen: int | None = None
        self.hovered: int | None = None
        self.block: tuple[int, int] | None = None
        """The survey and row of the block that was clicked."""
        self.selected: tuple[int, ...] = ()
        """The rows selected on the map, at the date shown."""
        self.shares_by = study.settings.tree.weighting
        self.zones: Zones | None = None
        """The zones that the amounts, the report and the exports are broken down by."""
        self.saver = Saver(study, path, self)
        self.jobs = Jobs(self)
        """Rebuilds the tree."""
        self._assessor = Jobs(self)
        self._assessment: tuple[Tree, Pruning, Assessment | None] | None = None
        self.other_painting: Symbology | None = None
        self._settled = study
        self._past: deque[Study] = deque(maxlen=_UNDO_STEPS)
        self._future: list[Study] = []
        self._wanted = (study.settings.tree, study.classes.corrections)
        self.saver.failed.connect(self.failed)
        self.jobs.failed.connect(self._give_up)
        self._assessor.failed.connect(self.failed)

    def prune(self, pruning: Pruning, dragging: bool = False) -> None:
        """Change the pruning. A whole drag is one step, ended by `settle`."""
        self.is_dragging = dragging
        if pruning != self.study.typology.pruning:
            self._show(self.study.pruned(pruning))
        if not dragging:
            self.settle()

    def edit(self, node: int, edit: Edit) -> None:
        """Rename, recolour or hide a cluster."""
        if edit != self.study.typology.edit(node):
            typology = edit_cluster(self.study.clustering, self.study.typology, node, edit)
            self.change(replace(self.study, typology=typology))

    def refresh_colours(self) -> None:
        """Give each cluster a hue of its own, in place of shades."""
        study = self.study
        fresh = start_typology(study.clustering, study.nomenclature, study.typology.pruning)
        self.change(replace(study, typology=replace(study.typology, colours=fresh.colours)))

    def change(self, study: Study) -> None:
        """Take any changed version of the study as one step."""
        self._show(study)
        self.settle()

    def settle(self) -> None:
        self.is_dragging = False
        if self.study is not self._settled:
            self._past.append(self._settled)
            self._future.clear()
            self._rest()

    @property
    def tree_settings(self) -> TreeSettings:
        """The settings last asked for, whose tree may still be on its way."""
        return self._wanted[0] if self.jobs.busy else self.study.settings.tree

    def retune(self, settings: TreeSettings) -> None:
        """Rebuild the tree in the background under other settings."""
        if settings != self.tree_settings:
            self._regroup(settings, self._corrections)

    def correct(self, blocks: Iterable[tuple[int, int]], code: str | None) -> None:
        """Give (survey, row) blocks a class, or with None the proposed one again."""
        self._regroup(self.tree_settings, correct(self.study, self._corrections, blocks, code))

    @property
    def can_undo(self) -> bool:
        return bool(self._past) or self.jobs.busy

    @property
    def can_redo(self) -> bool:
        return bool(self._future) and not self.jobs.busy

    def undo(self) -> None:
        if self.jobs.busy:
            self._give_up()
        elif self._past:
            self._future.append(self._settled)
            self._show(self._past.pop())
            self._rest()

    def redo(self) -> None:
        if self.can_redo:
            self._past.append(self._settled)
            self._show(self._future.pop())
            self._rest()

    def show_survey(self, survey: int) -> None:
        self._look(survey=survey)

    def show_view(self, view: View) -> None:
        self._look(view=view)

    def show_painting(self, symbology: Symbology) -> None:
        """Put any painting of this study's blocks on the map."""
        self._look(view=View.OTHER, other_painting=symbology)

    def symbology(self) -> Symbology:
        """Give what the map shows. Until a view has what it needs, that is the clusters."""
        study = self.study
        if self.view is View.CLASSES:
            return paint_classes(study)
        if self.view is View.FOCUS:
            return paint_focus(study, study.tree.root if self.chosen is None else self.chosen)
        if self.view is View.SILHOUETTES and self.assessment:
            return paint_silhouettes(study, self.assessment.silhouettes)
        if self.view is View.OTHER and self.other_painting:
            return self.other_painting
        return paint_clusters(study)

    @property
    def assessment(self) -> Assessment | None:
        """The present pruning's silhouettes and prototypes, once `assess` has found them."""
        return self._assessment[2] if self._assessment and self._is_assessing() else None

    def assess(self) -> None:
        """Measure the present pruning in the background, unless that is done or under way."""
        if self._is_assessing() and (self.assessment or self._assessor.busy):
            return
        study = self.study
        subject = (study.tree, study.typology.pruning)
        self._assessment = (*subject, None)

        def take(assessment: Assessment) -> None:
            self._assessment = (*subject, assessment)
            self.assessed.emit()

        self._assessor.start(
            tr("Finding typical histories"),
            partial(assess_study, study),
            take,
        )

    def select(self, rows: tuple[int, ...]) -> None:
        self._look(selected=rows)

    def choose(self, node: int | None) -> None:
        """Make a node the one that details and the focus view are about."""
        self._look(chosen=node)

    def pick(self, block: tuple[int, int] | None) -> None:
        self._look(block=block)

    def share_by(self, weighting: Weighting) -> None:
        self._look(shares_by=weighting)

    def hover(self, node: int | None) -> None:
        if node != self.hovered:
            self.hovered = node
            self.hovered_changed.emit()

    def close(self) -> None:
        """Stop the work in hand and finish saving."""
        self.jobs.abandon()
        self._assessor.abandon()
        self.saver.flush(self.study)

    def _is_assessing(self) -> bool:
        subject = (self.study.tree, self.study.typology.pruning)
        return self._assessment is not None and self._assessment[:2] == subject

    @property
    def _corrections(self) -> tuple[Correction, ...]:
        return self._wanted[1] if self.jobs.busy else self.study.classes.corrections

    def _look(self, **values: object) -> None:
        if any(getattr(self, name) != value for name, value in values.items()):
            for name, value in values.items():
                setattr(self, name, value)
            self.looked.emit()

    def _show(self, study: Study) -> None:
        before, self.study = self.study, study
        if study.clustering is not before.clustering:
            self.chosen = self.hovered = None
            self.view = View.CLUSTERS if self.view is View.OTHER else self.view
            self.rebuilt.emit()
            self.hovered_changed.emit()
            self.looked.emit()
        self.changed.emit()

    def _rest(self) -> None:
        self._settled = self.study
        self.saver.save(self.study)
        self.settled.emit()

    def _regroup(self, settings: TreeSettings, corrections: tuple[Correction, ...]) -> None:
        base, self._wanted = self.study, (settings, corrections)

        def take(study: Study) -> None:
            if self.study.reuse is not base.reuse:  # It was made for the histories that now go.
                self._regroup(settings, corrections)
                return
            if self.study is not base:  # The planner went on pruning or naming meanwhile.
                typology = carry_typology(self.study, study.clustering, study.nomenclature)
                study = replace(study, typology=typology, episode_set=self.study.episode_set)
            self.change(study)

        title = tr("Updating the tree")
        self.jobs.start(
            title, lambda progress: recluster(base, settings, corrections, progress), take
        )

    def _give_up(self, error: StudyError | None = None) -> None:
        """Drop the change on its way; `changed` puts the controls that asked for it back."""
        self.jobs.abandon()
        self.changed.emit()
        if error:
            self.failed.emit(error)
