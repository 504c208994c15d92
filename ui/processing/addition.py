"""What the algorithms that add a result to a saved study have in common."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ...core.common.errors import StudyError
from ...core.common.i18n import tr
from ...core.common.progress import Progress
from . import parameters as declare
from .algorithm import Algorithm, Outputs
from .parameters import Parameter
from .run import Run

if TYPE_CHECKING:
    from ...core.study.study import Study


class Addition(Algorithm):
    """Adds a result to a study, or to a copy of it, and loads the layers that show it."""

    def declare_options(self) -> list[Parameter]:
        raise NotImplementedError

    def add(self, study: Study, run: Run, progress: Progress) -> tuple[Study, str]:
        """Give the study with its result, and some words about that."""
        raise NotImplementedError

    def load(self, run: Run, study: Study) -> None:
        """Have Processing add what shows the result to the project."""
        raise NotImplementedError

    def declare(self) -> list[Parameter]:
        output = declare.output(tr("Study with the result"), declare.GEOPACKAGE)
        return [declare.study("STUDY", tr("Study")), *self.declare_options(), output]

    def compute(self, run: Run) -> Outputs:
        from ...core.store import read_earlier, save_study

        progress, path = run.progress, run.output()
        study = run.study("STUDY", progress.part(0, 0.15))
        there = read_earlier(Path(path), study, progress.part(0.15, 0.3))
        if there and there.blocks.digest != study.blocks.digest:
            raise StudyError(
                tr("“{file}” holds another study.", file=Path(path).name),
                tr("It is left as it is: choose another name."),
            )
        study, sentence = self.add(study, run, progress.part(0.3, 0.7, self.displayName()))
        save_study(study, path, progress.part(0.7, 1, tr("Saving the study")))
        run.feedback.pushInfo(sentence)
        self.load(run, study)
        return {"OUTPUT": path}
