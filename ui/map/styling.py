"""Keeps the layers' styles in step with an open study."""

from __future__ import annotations

from collections.abc import Sequence

from qgis.core import QgsMapLayerLegendUtils
from qgis.gui import QgsMapCanvas
from qgis.PyQt.QtCore import QObject, QTimer

from ...core.symbology.overlays import surroundings
from ...core.symbology.renderers import SymbolMaker, Symbols, make_renderer
from ...core.symbology.swatches import Symbology
from ..lifetime import listen
from ..open_study import OpenStudy
from ..viewing import View
from .group import DatedLayers, unfold
from .overlays import Overlays


class Styling(QObject):
    """A drag restyles only the date on screen. The rest follow one by one when it ends."""

    def __init__(
        self,
        study: OpenStudy,
        layers: DatedLayers,
        canvas: QgsMapCanvas,
        rewritten: bool,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._open, self._layers, self._canvas = study, layers, canvas
        self._symbols = Symbols(study.study.blocks)
        self.overlays = Overlays(layers, self._symbols, rewritten)
        self._painting: Symbology | None = None
        self._overlaid: tuple[Symbology, int] | None = None
        self._looked_at = self._subject()
        self._behind_drag = False
        self._waiting: list[int] = []
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._style_next)
        study.changed.connect(self._follow_drag)
        study.settled.connect(self.refresh)
        viewing = study.viewing
        for signal in (
            study.assessed,
            viewing.survey_changed,
            viewing.view_changed,
            viewing.chosen_changed,
        ):
            signal.connect(self._follow_view)
        study.saver.saved.connect(self._follow_file)
        listen(self, canvas.mapCanvasRefreshed, self._catch_up)

    @property
    def is_settled(self) -> bool:
        return not self._waiting

    def refresh(self, surveys: Sequence[int] = ()) -> None:
        """Restyle some dates or else all, legend included, starting with the one on screen."""
        shown, self._behind_drag = self._open.viewing.survey, False
        self._painting = self._painting if surveys else None
        wanted = {*self._waiting, *(surveys or range(len(self._layers.dates)))}
        self._waiting = sorted(wanted, key=lambda survey: abs(survey - shown))
        if self._open.viewing.view is View.SILHOUETTES:
            self._open.assess()
        self._style_next()

    def finish(self) -> None:
        """Restyle now what is still waiting, as before the project is saved."""
        while self._waiting and self._file_agrees():
            self._style_next()

    def restyle_quietly(self, survey: int, symbology: Symbology) -> None:
        """Restyle a date without the signals that rebuild legends and panels."""
        pieces = self.overlays.nodes().get("pieces")
        symbols: SymbolMaker = self._symbols
        layers = [(self._layers.layer(survey), symbology, symbols)]
        if "pieces" not in symbology.overlays or not (pieces and pieces.isVisible()):
            self._overlay(symbology)
        else:
            symbols = self._symbols.for_table("pieces")
            layers.append((pieces.layer(), symbology.overlays["pieces"], symbols))
        for layer, painting, symbols in layers:
            if layer:
                blocked = layer.blockSignals(True)
                layer.setRenderer(make_renderer(painting, survey, symbols)[0])
                layer.blockSignals(blocked)
                layer.triggerRepaint()

    def _file_agrees(self) -> bool:
        """A style lists what the file's rows hold, so it must wait until the file is the same."""
        saved, study = self._open.saver.in_file, self._open.study
        return saved.clustering is study.clustering and saved.land_take is study.land_take

    def _overlay(self, symbology: Symbology) -> None:
        study, survey = self._open.study, self._open.viewing.survey
        if self._overlaid != (symbology, survey):
            self._overlaid = symbology, survey
            self.overlays.show({**symbology.overlays, **surroundings(study, survey)}, survey)

    def _subject(self) -> tuple[object, ...]:
        study = self._open
        details = {
            View.FOCUS: study.viewing.chosen,
            View.SILHOUETTES: id(study.assessment),
            View.OTHER: study.viewing.other_painting,
        }
        return study.viewing.view, details.get(study.viewing.view)

    def _follow_view(self) -> None:
        if self._looked_at != self._subject():
            self._looked_at = self._subject()
            self.refresh()
        elif self._painting and not self._open.is_dragging:
            self._overlay(self._painting)

    def _follow_drag(self) -> None:
        self._behind_drag = self._open.is_dragging
        # A new style cancels the drawing under way, so a fast drag would never show anything.
        if not self._canvas.isDrawing():
            self._catch_up()

    def _catch_up(self) -> None:
        if self._behind_drag and self._file_agrees():
            self._behind_drag = False
            self.restyle_quietly(self._open.viewing.survey, self._open.symbology())

    def _follow_file(self) -> None:
        for node in (*self._layers.nodes().values(), *self.overlays.nodes().values()):
            node.layer().dataChanged.emit()  # Open attribute tables read their rows again.
        if self._waiting:
            self._style_next()

    def _style_next(self) -> None:
        if not self._waiting or not self._file_agrees():
            self._timer.stop()
            return
        self._timer.start(0)
        survey = self._waiting.pop(0)
        node = self._layers.node(survey)
        if node is not None and node.layer():
            self._painting = self._painting or self._open.symbology()
            renderer, legend = make_renderer(self._painting, survey, self._symbols)
            QgsMapLayerLegendUtils.setLegendNodeOrder(node, legend)
            node.layer().setRenderer(renderer)
            node.layer().triggerRepaint()
            unfold(node, node.isExpanded())
            self._overlay(self._painting)
