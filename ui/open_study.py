"""The one object that holds an open study. Views listen to it, and never to each other."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from qgis.PyQt.QtCore import QObject, pyqtSignal

from ..core.blocks.buildings.stock import NOT_CORRECTED
from ..core.classes.building_kinds import BuildingKind
from ..core.clustering.quality import Assessment
from ..core.clustering.tree import Pruning, Tree
from ..core.common.arrays import Ints
from ..core.common.errors import StudyError
from ..core.common.i18n import tr
from ..core.common.progress import Progress
from ..core.pipeline import recluster
from ..core.results.zones import Zones
from ..core.study.carry_over import carry_typology
from ..core.study.classification import Correction
from ..core.study.corrections import correct
from ..core.study.report_settings import ReportSettings
from ..core.study.settings import TreeSettings
from ..core.study.study import Study
from ..core.study.typology import Edit, Typology, edit_cluster, grouped, ungrouped
from ..core.study.validation import assess_study
from ..core.symbology.swatches import Symbology
from ..core.symbology.views import (
    paint_classes,
    paint_clusters,
    paint_focus,
    paint_land_take,
    paint_silhouettes,
    paint_when,
)
from .saver import Saver
from .task import Jobs
from .undo_stack import UndoStack
from .viewing import View, Viewing

MAX_CLUSTERS = 200
"""Views keep a pruning within this, since no map can show more."""


@dataclass(frozen=True, eq=False)
class _Request:
    """What a tree is rebuilt from."""

    settings: TreeSettings
    corrections: tuple[Correction, ...]
    kinds: Ints | None

    @classmethod
    def of(cls, study: Study) -> _Request:
        stock = study.blocks.stock
        kinds = stock.corrected if stock else None
        return cls(study.settings.tree, study.classes.corrections, kinds)


class OpenStudy(QObject):
    """A study with its file, and the changes that can be made to it.

    Every change replaces `study` whole, is one step of undo, and is saved in the background.
    """

    rebuilt = pyqtSignal()
    """The tree is another one, so node numbers mean something else. `changed` follows."""
    changed = pyqtSignal()
    """`study` was replaced. During a drag this comes at each move."""
    settled = pyqtSignal()
    """A change is complete: the moment for anything slow to follow it."""
    assessed = pyqtSignal()
    failed = pyqtSignal(object)
    """Carries a `StudyError`."""

    def __init__(self, study: Study, path: Path, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.study = study
        self.path = path
        self.is_dragging = False
        self.viewing = Viewing(study, self)
        self.zones: Zones | None = None
        """The zones that the amounts, the report and the exports are broken down by."""
        self.saver = Saver(study, path, self)
        self.jobs = Jobs(self)
        """Rebuilds the tree."""
        self._assessor = Jobs(self)
        self._assessment: tuple[Tree, Pruning, Assessment | None] | None = None
        self._versions = UndoStack(study)
        self._wanted = _Request.of(study)
        self.saver.failed.connect(self.failed)
        self.saver.merged.connect(self._take_merged)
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
            self._read_as(edit_cluster(self.study.typology, node, edit))

    def group(self, nodes: Iterable[int]) -> None:
        """Put clusters under the name and colour of the first."""
        lead, *others = map(self.study.typology.lead, nodes)
        typology = self.study.typology
        is_others = lead == typology.others
        self._read_as(grouped(self.study.clustering, typology, [lead, *others], is_others, lead))

    def ungroup(self, node: int) -> None:
        self._read_as(ungrouped(self.study.typology, node))

    def suggest(self) -> None:
        """Go back to the suggested clusters, with their own colours."""
        mine = self.study.typology
        self._read_as(replace(self.study.suggestion, edits=mine.edits, stability=mine.stability))

    def refresh_colours(self) -> None:
        """Give each cluster the colour of its kind of change, where that is free."""
        self._read_as(replace(self.study.typology, colours={}))

    def stripe_equally(self, equally: bool) -> None:
        settings = replace(self.study.settings, equal_stripes=equally)
        self.change(replace(self.study, settings=settings))

    def set_report(self, report: ReportSettings) -> None:
        """Save the report's settings. They are no step of undo, which would lose them unseen."""
        if report != self.study.report:
            self._versions.amend(lambda study: replace(study, report=report))
            if self.is_dragging:
                self.study = replace(self.study, report=report)
            else:
                self._show(self._versions.present)
                self._rest()

    def change(self, study: Study) -> None:
        """Take any changed version of the study as one step."""
        report = self.study.report  # It may be newer than the version that a worker began from.
        self._show(study if study.report is report else replace(study, report=report))
        self.settle()

    def settle(self) -> None:
        self.is_dragging = False
        if self.study is not self._versions.present:
            self._versions.push(self.study)
            self._rest()

    @property
    def tree_settings(self) -> TreeSettings:
        """The settings last asked for, whose tree may still be on its way."""
        return self._request.settings

    def retune(self, settings: TreeSettings) -> None:
        """Rebuild the tree in the background under other settings."""
        if settings != self.tree_settings:
            self._regroup(replace(self._request, settings=settings))

    def correct(
        self, blocks: Iterable[tuple[int, int]], code: str | None, every_date: bool = False
    ) -> None:
        """Give (survey, row) blocks a class, or with None the proposed one again."""
        corrections = correct(self.study, self._request.corrections, blocks, code, every_date)
        self._regroup(replace(self._request, corrections=corrections))

    def correct_building(self, row: int, kind: BuildingKind) -> None:
        """Give a building a kind, at every date. Its proposed kind takes the correction back."""
        stock, kinds = self.study.blocks.stock, self._request.kinds
        if stock and kinds is not None:
            kinds = kinds.copy()
            kinds[row] = NOT_CORRECTED if kind == stock.proposed[row] else kind
            self._regroup(replace(self._request, kinds=kinds))

    @property
    def can_undo(self) -> bool:
        return bool(self._versions.past) or self.jobs.busy

    @property
    def can_redo(self) -> bool:
        return bool(self._versions.future) and not self.jobs.busy

    def undo(self) -> None:
        if self.jobs.busy:
            self._give_up()
        elif self._versions.past:
            self._show(self._versions.undo())
            self._rest()

    def redo(self) -> None:
        if self.can_redo:
            self._show(self._versions.redo())
            self._rest()

    def symbology(self) -> Symbology:
        """Give what the map shows. Until a view has what it needs, that is the clusters."""
        study, viewing = self.study, self.viewing
        if viewing.view is View.CLASSES:
            return paint_classes(study)
        if viewing.view is View.WHEN:
            return paint_when(study)
        if viewing.view is View.LAND_TAKE and study.land_take:
            return paint_land_take(study)
        if viewing.view is View.FOCUS:
            return paint_focus(study, study.tree.root if viewing.chosen is None else viewing.chosen)
        if viewing.view is View.SILHOUETTES and self.assessment:
            return paint_silhouettes(study, self.assessment.silhouettes)
        if viewing.view is View.OTHER and viewing.other_painting:
            return viewing.other_painting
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

    def close(self) -> None:
        """Stop the work in hand and finish saving."""
        self.jobs.abandon()
        self._assessor.abandon()
        self.saver.flush(self.study)

    def _is_assessing(self) -> bool:
        subject = (self.study.tree, self.study.typology.pruning)
        return self._assessment is not None and self._assessment[:2] == subject

    @property
    def _request(self) -> _Request:
        return self._wanted if self.jobs.busy else _Request.of(self.study)

    def _read_as(self, typology: Typology) -> None:
        study = self.study.read_as(typology)
        if study.typology != self.study.typology:
            self.change(study)

    def _show(self, study: Study) -> None:
        before, self.study = self.study, study
        if study.clustering is not before.clustering:
            with self.viewing.changing_tree():
                self.rebuilt.emit()
        self.changed.emit()

    def _take_merged(self, mine: Study, merged: Study) -> None:
        if self.study is mine:  # Or else the save of the later version merges again.
            self.set_report(merged.report)
            self.change(merged)

    def _rest(self) -> None:
        self.saver.save(self.study)
        self.settled.emit()

    def _regroup(self, wanted: _Request) -> None:
        base, self._wanted = self.study, wanted

        def work(progress: Progress) -> Study:
            return recluster(base, wanted.settings, wanted.corrections, progress, wanted.kinds)

        def take(study: Study) -> None:
            now = self.study
            if now.reuse is not base.reuse:  # It was made for the histories that now go.
                self._regroup(wanted)
                return
            if now is not base:  # The planner went on pruning or naming meanwhile.
                typology = carry_typology(
                    now, study.clustering, study.nomenclature, wanted.settings
                )
                settings = replace(study.settings, equal_stripes=now.settings.equal_stripes)
                study = replace(
                    study, settings=settings, typology=typology, episode_set=now.episode_set
                )
            self.change(study)

        self.jobs.start(tr("Updating the tree"), work, take)

    def _give_up(self, error: StudyError | None = None) -> None:
        """Drop the change on its way; `changed` puts the controls that asked for it back."""
        self.jobs.abandon()
        self.changed.emit()
        if error:
            self.failed.emit(error)
