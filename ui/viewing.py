"""What the planner is looking at in an open study. None of it is in the file, or in undo."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from qgis.core import QgsSettings
from qgis.PyQt.QtCore import QObject, pyqtBoundSignal, pyqtSignal

from ..core.study.settings import Weighting
from ..core.study.study import Study
from ..core.symbology.swatches import Symbology

_ANALYST_SETTING = "urban_fabric/analyst"


class View(Enum):
    """What the map shows."""

    CLUSTERS = "clusters"
    WHEN = "when"
    LAND_TAKE = "land take"
    CLASSES = "classes"
    FOCUS = "focus"
    """The chosen node alone."""
    SILHOUETTES = "silhouettes"
    OTHER = "other"
    """A painting that a panel supplied."""


class Viewing(QObject):
    """Each signal that ends in `_changed` tells of the attribute that it is named after."""

    survey_changed = pyqtSignal()
    view_changed = pyqtSignal()
    chosen_changed = pyqtSignal()
    hovered_changed = pyqtSignal()
    block_changed = pyqtSignal()
    selected_changed = pyqtSignal()
    shares_by_changed = pyqtSignal()
    is_analyst_changed = pyqtSignal()
    pick_wanted = pyqtSignal()
    """The planner wants to click a block on the map."""
    zoom_wanted = pyqtSignal(int)
    """The planner wants to see this node on the map."""
    selection_wanted = pyqtSignal(int)
    places_wanted = pyqtSignal(bytes)
    """The planner wants to see this WKB, in the study's CRS."""

    def __init__(self, study: Study, parent: QObject) -> None:
        super().__init__(parent)
        self.survey = len(study.dates) - 1
        self.view = View.CLUSTERS
        self.other_painting: Symbology | None = None
        self.chosen: int | None = None
        self.hovered: int | None = None
        self.block: tuple[int, int] | None = None
        """The survey and row of the block that was clicked."""
        self.building: int | None = None
        """The row in the stock of the building that was clicked."""
        self.selected: tuple[int, ...] = ()
        """The rows selected on the map, at the date shown."""
        self.shares_by = study.settings.tree.weighting
        self.is_analyst = bool(QgsSettings().value(_ANALYST_SETTING, False, bool))
        """Whether the analyst's controls are shown."""

    def show_survey(self, survey: int) -> None:
        self._set(self.survey_changed, survey=survey)

    def show_view(self, view: View) -> None:
        self._set(self.view_changed, view=view)

    def show_painting(self, symbology: Symbology) -> None:
        """Put any painting of this study's blocks on the map."""
        self._set(self.view_changed, view=View.OTHER, other_painting=symbology)

    def choose(self, node: int | None) -> None:
        """Make a node the one that details and the focus view are about."""
        self._set(self.chosen_changed, chosen=node)

    def hover(self, node: int | None) -> None:
        self._set(self.hovered_changed, hovered=node)

    def pick(self, block: tuple[int, int] | None, building: int | None = None) -> None:
        self._set(self.block_changed, block=block, building=building)

    def select(self, rows: tuple[int, ...]) -> None:
        self._set(self.selected_changed, selected=rows)

    def share_by(self, weighting: Weighting) -> None:
        self._set(self.shares_by_changed, shares_by=weighting)

    def show_analyst_controls(self, shown: bool) -> None:
        QgsSettings().setValue(_ANALYST_SETTING, shown)
        self._set(self.is_analyst_changed, is_analyst=shown)

    @contextmanager
    def changing_tree(self) -> Iterator[None]:
        """Forget the nodes of the earlier tree at once, and say so when views have the new one."""
        self.chosen = self.hovered = None
        self.view = View.CLUSTERS if self.view is View.OTHER else self.view
        yield
        for signal in self.hovered_changed, self.chosen_changed, self.view_changed:
            signal.emit()

    def _set(self, signal: pyqtBoundSignal, **values: object) -> None:
        if any(getattr(self, name) != value for name, value in values.items()):
            for name, value in values.items():
                setattr(self, name, value)
            signal.emit()
