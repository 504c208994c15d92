"""What our Processing algorithms have in common."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
)
from qgis.PyQt.QtGui import QIcon

from ...core.common.errors import Cancelled, StudyError
from ...core.common.i18n import tr
from ..icons import plugin_icon
from ..messages import check_libraries
from ..threads import as_worker
from .parameters import Parameter
from .run import Run

Outputs = dict[str, Any]


class Algorithm(QgsProcessingAlgorithm):
    """Turns Processing's arguments into a `Run`, and our errors into Processing's.

    A subclass sets the three texts, the last two through `tr_noop`, and overrides `declare` and
    `compute`. The provider is loaded as QGIS starts, so `compute` imports what it needs.
    """

    identifier = ""
    title = ""
    help = ""

    def name(self) -> str:
        return self.identifier

    def displayName(self) -> str:
        return tr(self.title)

    def shortHelpString(self) -> str:
        return tr(self.help)

    def icon(self) -> QIcon:
        return plugin_icon()

    def createInstance(self) -> Algorithm:
        return type(self)()

    def initAlgorithm(self, _configuration: dict[str, Any] | None = None) -> None:
        for parameter in self.declare():
            self.addParameter(parameter)

    def prepareAlgorithm(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> bool:
        # `processing.run` loses the text of an error raised this early, so it is raised later.
        self._refusal: StudyError | None = None
        try:
            check_libraries()
            self.gather(Run(self, parameters, context, feedback))
        except StudyError as error:
            self._refusal = error
        return True

    def processAlgorithm(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> Outputs:
        try:
            if self._refusal:
                raise self._refusal
            with as_worker():
                return self.compute(Run(self, parameters, context, feedback))
        except StudyError as error:
            raise QgsProcessingException(str(error)) from None
        except Cancelled:
            raise QgsProcessingException(tr("Cancelled.")) from None

    def declare(self) -> list[Parameter]:
        """List the parameters, in the dialog's order."""
        raise NotImplementedError

    def gather(self, run: Run) -> None:
        """Take what may be taken only on the main thread, such as snapshots of layers."""

    def compute(self, run: Run) -> Outputs:
        """Do the work, in a worker thread, and give the outputs."""
        raise NotImplementedError
