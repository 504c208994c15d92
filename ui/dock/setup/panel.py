"""The set-up page of the dock: from the project's layers to the settings of a run."""

from __future__ import annotations

from dataclasses import dataclass, replace
from html import escape
from pathlib import Path

from qgis.core import QgsApplication, QgsProject
from qgis.gui import QgsScrollArea
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import (
    QFrame,
    QMessageBox,
    QPushButton,
    QStackedLayout,
    QVBoxLayout,
    QWidget,
)

from ....core.common.errors import StudyError
from ....core.common.i18n import tr
from ....core.formats.year_names import read_years
from ....core.inputs.choices import BlockSettings, LayerChoice, Role
from ....core.inputs.layer_config import check_one_layer_a_date, layer_choices, use_of
from ....core.inputs.plan import study_dates
from ....core.inputs.proposal.advice import (
    Caution,
    Rows,
    cautions,
    check_rows,
    describe_counts,
    describe_kinds,
)
from ....core.inputs.proposal.guess import propose_dates
from ....core.inputs.proposal.layer_profile import GeometryKind
from ....core.study.settings import Settings, TreeSettings
from ...lifetime import listen
from ...plain_text import plain_label
from ...sample import SAMPLE_PROPERTY, SAMPLE_TITLE
from .advanced import Advanced
from .compare import Compare, measures_of
from .controls import add_row, new_form, show_row
from .dates import DatesChoice
from .kinds import KindsDialog
from .needs import needs_label, needs_text
from .notice import Notice
from .output import OutputChoice, exists
from .proposal import Proposal
from .table import LayerTable


@dataclass(frozen=True)
class _Earlier:
    """The study that was last run or shown. Running any of its layers again updates it."""

    tree: TreeSettings
    path: Path
    layer_ids: frozenset[str]
    missing: frozenset[str] = frozenset()
    """The names of its layers that the project lacks."""
    equal_stripes: bool = False


class SetupPanel(QWidget):
    run_requested = pyqtSignal(object, str)
    """Carries the `Settings` and the path of the study."""
    sample_requested = pyqtSignal()

    def __init__(self, project: QgsProject, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._project = project
        self._earlier: _Earlier | None = None
        self._dates_typed_for: frozenset[str] = frozenset()
        self._ready: Settings | None = None
        self.proposal = Proposal(project, self)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._build_welcome())
        self._pages.addWidget(self._build_form())
        for part in (self.proposal, self.compare, self.advanced, self.output):
            part.changed.connect(self._update)
        listen(self, project.homePathChanged, self._update)
        listen(self, project.cleared, self._start_afresh)
        self.notice.mended.connect(self.proposal.edit)
        self.outlook.linkActivated.connect(self._match_kinds)
        self.dates.textEdited.connect(self._keep_typed_dates)
        self.dates.editingFinished.connect(self._finish_dates)
        self.table.mistyped.connect(self.notice.show_error)
        self.reset_button.clicked.connect(self._guess_again)
        self.run_button.clicked.connect(self._run)
        self.proposal.refresh()

    def show_settings(self, settings: Settings, path: str) -> None:
        """Take up a study's settings, so that Run updates it, if any of its layers is here."""
        settings = settings.renewed()
        self.proposal.refresh()
        found = [self.proposal.find(choice) for choice in settings.blocks.layers]
        choices = [choice for choice in found if choice]
        missing = frozenset(c.name for c, new in zip(settings.blocks.layers, found) if not new)
        keys = frozenset(choice.layer_id for choice in choices if choice.role is not Role.AREA)
        if not keys:
            self.notice.show_cautions([_say_missing(missing)])
            return
        self._earlier = _Earlier(settings.tree, Path(path), keys, missing, settings.equal_stripes)
        own_dates = {choice.date for choice in choices if choice.date}
        typed = settings.blocks.dates and set(settings.blocks.dates) != own_dates
        self._dates_typed_for = keys if typed else frozenset()
        self.dates_choice.show_dates(settings.blocks.dates)
        self.output.forget_choice()
        self.proposal.take_up(
            {c.layer_id: use_of([o for o in choices if o.layer_id == c.layer_id]) for c in choices}
        )
        self.compare.show(settings.tree)
        blocks = replace(settings.blocks, layers=tuple(choices))
        self.advanced.show_settings(replace(settings, blocks=blocks), self._fields())
        self._update()

    def follow_study(self, settings: Settings, path: Path) -> None:
        """Keep for a re-run what was changed beside a study's tree. Other choices here stay."""
        earlier, tree = self._earlier, settings.renewed().tree
        if not earlier or earlier.path.resolve() != path.resolve():
            return
        self._earlier = replace(earlier, tree=tree, equal_stripes=settings.equal_stripes)
        if self._earlier != earlier and self._same_study():
            if (tree.timing, tree.measures) != (earlier.tree.timing, earlier.tree.measures):
                self.compare.show(tree)
            self.advanced.follow_tree(tree, earlier.tree)
            self._update()

    def _build_welcome(self) -> QWidget:
        page = QWidget()
        self._welcome = needs_label()
        self.sample_button = QPushButton(tr("Try the sample"))
        self.sample_button.clicked.connect(self.sample_requested)
        layout = QVBoxLayout(page)
        layout.addWidget(self._welcome)
        layout.addSpacing(8)
        layout.addWidget(self.sample_button)
        layout.addStretch()
        return _scrolling(page)

    def _build_form(self) -> QWidget:
        page, content = QWidget(), QWidget()
        self.table = LayerTable(self.proposal, content)
        self.needs = needs_label()
        self.dates_choice = DatesChoice()
        self.dates = self.dates_choice.edit
        self._dates_row, form = new_form(), new_form()
        tip = tr(
            "The years to compare. Each stands for its last day: 2010 includes what was built in "
            "2010, so 2010 and 2020 cover the years 2011 to 2020."
        )
        add_row(self._dates_row, tr("Dates"), self.dates_choice, tip)
        self.outlook = plain_label()
        self.outlook.setTextFormat(Qt.TextFormat.RichText)
        self.compare = Compare(form, self)
        self.output = OutputChoice(self._project)
        tip = tr("One GeoPackage that holds the whole study.")
        add_row(form, tr("Save as"), self.output, tip)
        self.advanced = Advanced(content)
        self.reset_button = QPushButton(tr("Undo my changes to the table"))
        self.reset_button.setFlat(True)
        self.reset_button.setIcon(QgsApplication.getThemeIcon("/mActionUndo.svg"))
        inner = QVBoxLayout(content)
        inner.setContentsMargins(0, 0, 0, 0)
        inner.addWidget(self.table, 1)
        inner.addWidget(self.reset_button, 0, Qt.AlignmentFlag.AlignRight)
        inner.addWidget(self.needs)
        inner.addLayout(self._dates_row)
        inner.addWidget(self.outlook)
        inner.addLayout(form)
        inner.addWidget(self.advanced)
        self.notice = Notice()
        self.run_button = QPushButton(QgsApplication.getThemeIcon("/mActionStart.svg"), tr("Run"))
        self.run_button.setMinimumHeight(int(1.3 * self.run_button.sizeHint().height()))
        layout = QVBoxLayout(page)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (_scrolling(content), self.notice, self.run_button):
            layout.addWidget(widget)
        return page

    def _rows(self) -> Rows:
        rows = zip(self.proposal.profiles, self.proposal.uses.values())
        return [(profile, use) for profile, use in rows if use.role]

    def _fields(self) -> dict[str, tuple[str, ...]]:
        return {profile.layer_id: profile.fields for profile in self.proposal.profiles}

    def _layer_ids(self) -> frozenset[str]:
        return frozenset(each.layer_id for each, use in self._rows() if use.role is not Role.AREA)

    def _same_study(self) -> _Earlier | None:
        earlier = self._earlier
        return earlier if earlier and earlier.layer_ids & self._layer_ids() else None

    def _keep_typed_dates(self, text: str) -> None:
        self._dates_typed_for = self._layer_ids() if text.strip() else frozenset()
        self._update()

    def _finish_dates(self) -> None:
        self.dates.setModified(False)
        self._update()

    def _guess_again(self) -> None:
        self._dates_typed_for = frozenset()
        self.proposal.forget_edits()

    def _start_afresh(self) -> None:
        """Let nothing that was chosen in one project steer a study in the next."""
        self._earlier, self._dates_typed_for = None, frozenset()
        self.dates.setModified(False)
        self.output.forget_choice()
        self.proposal.refresh()
        self.compare.show(TreeSettings())
        self.advanced.show_settings(Settings(), {})

    def _match_kinds(self) -> None:
        dialog = KindsDialog([row for row in self._rows() if row[1].role is Role.BUILDINGS], self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(self._take_kinds)
        dialog.setModal(True)
        dialog.show()

    def _take_kinds(self) -> None:
        self.proposal.edit(self.sender().uses)

    def _update(self) -> None:
        """Bring every part in line with the table, and say whether a run can start."""
        rows, earlier = self._rows(), self._same_study()
        choices = [
            c
            for each, use in rows
            for c in layer_choices(use, each.name, each.layer_id, each.credit)
        ]
        proposed = propose_dates(self.proposal.profiles, self.proposal.uses)
        typed = bool(self._dates_typed_for & self._layer_ids())
        if not typed and not self.dates.isModified():
            self.dates_choice.show_dates(proposed)
        has_dates = typed or all(choice.role is not Role.SERIES for choice in choices)
        show_row(self._dates_row, self.dates_choice, has_dates)
        self._follow(rows, choices)
        self._ready, dates = None, proposed
        try:
            dates = tuple(sorted(set(read_years(self.dates.text())))) if typed else proposed
            self.output.propose(earlier.path if earlier else None, self._title(), dates)
            self._ready = self._settings(rows, BlockSettings(tuple(choices), dates))
        except StudyError as error:
            self.notice.show_error(error)
        else:
            self._say_ready(rows, dates)
        if unread := self.proposal.unread:
            self._ready = None if unread & self._layer_ids() else self._ready
            self.notice.show_hint(tr("Looking at the layers") + "…")
        elif not self.needs.isHidden():
            self.notice.show_hint(tr("If a layer will do after all, click its role."))
        self._show_outlook(rows, dates)
        self.run_button.setEnabled(self._ready is not None)

    def _show_outlook(self, rows: Rows, dates: tuple[int, ...]) -> None:
        lines = [escape(describe_counts(rows, dates))]
        if any(use.role is Role.BUILDINGS and each.sample.size for each, use in rows):
            link = f'<a href="#">{escape(tr("Choose a field…"))}</a>'
            lines.append(f"{escape(describe_kinds(rows))} {link}")
        self.outlook.setText("<br>".join(filter(None, lines)))
        self.outlook.setVisible(any(lines) and not self.proposal.unread & self._layer_ids())

    def _title(self) -> str:
        """Name the file, and with it the figures. Those of the sample must not pass for real."""
        layers = map(self._project.mapLayer, self._layer_ids())
        is_sample = any(layer and layer.customProperty(SAMPLE_PROPERTY) for layer in layers)
        return tr(SAMPLE_TITLE) if is_sample else tr("Study")

    def _follow(self, rows: Rows, choices: list[LayerChoice]) -> None:
        of_series, measures = any(c.role is Role.SERIES for c in choices), measures_of(rows)
        self._pages.setCurrentIndex(1 if self.proposal.profiles else 0)
        is_idle = not (self._layer_ids() or self.proposal.unread or self.proposal.is_edited)
        text = needs_text([*self.proposal.profiles, *self.proposal.others]) if is_idle else ""
        self._welcome.setText(text)
        self.needs.setText(text)
        self.needs.setVisible(is_idle)
        self.reset_button.setVisible(self.proposal.is_edited)
        self.compare.offer(measures, of_series)
        earlier = self._same_study()
        own_table = bool(earlier and earlier.tree.dissimilarity)
        of_cells = any(profile.shape is GeometryKind.RASTER for profile, _ in rows)
        self.advanced.follow(choices, self._fields(), self.compare.is_numeric, own_table, of_cells)
        self.advanced.model.offer(measures)
        roads = (c.layer_id for c in choices if c.role is Role.NETWORK)
        self.advanced.suggest_fields_of(self.proposal.layer(next(roads, "")))

    def _settings(self, rows: Rows, blocks: BlockSettings) -> Settings:
        """Gather the settings. What is chosen beside the tree stays as the earlier study had it."""
        check_rows(rows)
        check_one_layer_a_date(blocks.layers)
        study_dates(blocks)
        earlier = self._same_study()
        tree = self.compare.apply(earlier.tree if earlier else TreeSettings())
        settings = Settings(
            blocks, tree=tree, equal_stripes=bool(earlier and earlier.equal_stripes)
        )
        return self.advanced.apply(settings, self._fields())

    def _say_ready(self, rows: Rows, dates: tuple[int, ...]) -> None:
        path, earlier = self.output.path, self._same_study()
        warnings = list(cautions(rows, dates))
        if earlier and (missing := earlier.missing - {profile.name for profile, _ in rows}):
            warnings.insert(0, _say_missing(missing))
        if self._replaces_another():
            warnings.append(Caution(tr("“{file}” already exists.", file=path.name)))
        if warnings:
            self.notice.show_cautions(warnings)
        elif exists(path):
            self.notice.show_hint(
                tr("Run updates “{file}”, keeping your names and corrections.", file=path.name)
            )
        else:
            folder = Path(*path.parent.parts[-2:])
            self.notice.show_hint(
                tr("Click a cell to change it. The study will be saved in {folder}.", folder=folder)
            )

    def _replaces_another(self) -> bool:
        path, earlier = self.output.path, self._same_study()
        return exists(path) and not (earlier and earlier.path == path)

    def _run(self) -> None:
        self.proposal.refresh()
        settings, path = self._ready, self.output.path
        if settings is None or (self._replaces_another() and not self._may_replace(path)):
            return
        # Until the run has succeeded, the study's tree is what it was.
        earlier = self._same_study()
        tree = earlier.tree if earlier and earlier.path == path else settings.tree
        self._earlier = _Earlier(
            tree, path, self._layer_ids(), equal_stripes=settings.equal_stripes
        )
        self.output.forget_choice()
        self.run_requested.emit(settings, str(path))

    def _may_replace(self, path: Path) -> bool:
        buttons = QMessageBox.StandardButton
        question = tr("“{file}” already exists.", file=path.name) + "\n" + tr("Replace it?")
        box = QMessageBox(
            QMessageBox.Icon.Question, tr("Save as"), question, buttons.Yes | buttons.No, self
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDefaultButton(buttons.No)
        return box.exec() == buttons.Yes


def _scrolling(content: QWidget) -> QWidget:
    scroll = QgsScrollArea()
    scroll.setWidget(content)
    scroll.setWidgetResizable(True)
    scroll.setFrameShape(QFrame.Shape.NoFrame)
    return scroll


def _say_missing(names: frozenset[str]) -> Caution:
    listed = ", ".join(sorted(names))
    return Caution(tr("The study used layers that are not here: {names}.", names=listed))
