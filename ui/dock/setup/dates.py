"""The box of the dates, with the periods that planning law names a click away."""

from __future__ import annotations

from functools import partial

from qgis.PyQt.QtWidgets import QHBoxLayout, QLineEdit, QMenu, QToolButton, QWidget

from ....core.common.i18n import tr
from ....core.formats.year_names import this_year

_FRENCH_REFERENCE = 2010, 2020
"""The Climate and Resilience Act counts from 1 January 2011 to 1 January 2021."""


class DatesChoice(QWidget):
    """A date stands for the end of its year. A period is entered as if it had been typed."""

    def __init__(self) -> None:
        super().__init__()
        self.edit = QLineEdit()
        self.edit.setPlaceholderText(tr("Years, separated by commas"))
        self.periods = QToolButton()
        self.periods.setText(tr("Period"))
        self.periods.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu, last = QMenu(self), this_year() - 1
        for text, dates in (
            (tr("French reference period: start of 2011 to start of 2021"), _FRENCH_REFERENCE),
            (
                tr(
                    "Last ten years: start of {first} to start of {last}",
                    first=last - 9,
                    last=last + 1,
                ),
                (last - 10, last),
            ),
            (tr("As proposed"), ()),
        ):
            menu.addAction(text, partial(self._enter, dates))
        self.periods.setMenu(menu)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.edit)
        layout.addWidget(self.periods)
        self.setFocusProxy(self.edit)

    def show_dates(self, dates: tuple[int, ...]) -> None:
        self.edit.setText(", ".join(map(str, dates)))
        self.edit.setCursorPosition(0)

    def _enter(self, dates: tuple[int, ...]) -> None:
        self.show_dates(dates)
        self.edit.textEdited.emit(self.edit.text())
