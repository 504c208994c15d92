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

from ...core.errors import Cancelled, StudyError
from ...core.progress import Listener, Progress
from ...core.words import tr
from ..icons import plugin_icon
from ..messages import check_libraries


class Algorithm(QgsProcessingAlgorithm):
    """Turns Processing's feedback into a `Progress`, and our errors into Processing's.

    A subclass sets the three texts, the last two through `later`, and overrides `initAlgorithm`
    and `compute`. The provider is loaded as QGIS starts, so `compute` imports what it needs.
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
            self.gather(parameters, context)
        except StudyError as error:
            self._refusal = error
        return True

    def processAlgorithm(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> dict[str, Any]:
        try:
            if self._refusal:
                raise self._refusal
            return self.compute(parameters, context, feedback, Progress(_Feedback(feedback)))
        except StudyError as error:
            raise QgsProcessingException(str(error)) from None
        except Cancelled:
            raise QgsProcessingException(tr("Cancelled.")) from None

    def gather(self, parameters: dict[str, Any], context: QgsProcessingContext) -> None:
        """Take what may be taken only on the main thread, such as snapshots of layers."""

    def compute(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
        progress: Progress,
    ) -> dict[str, Any]:
        """Do the work, in a worker thread, and give the outputs."""
        raise NotImplementedError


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
