"""`urbanfabric:episodes`, `seriesepisodes` and `reuse`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from qgis.core import (
    QgsProcessingContext,
    QgsVectorLayer,
)

from ...core.common.i18n import tr, tr_noop
from ...core.common.layer_properties import STUDY_PROPERTY
from ...core.common.progress import Progress
from . import parameters as declare
from .addition import Addition
from .algorithm import Outputs
from .from_series import FromSeries
from .parameters import Parameter
from .run import Run

if TYPE_CHECKING:
    from ...core.study.study import Study

_USUAL_DELTA, _WIDEST_DELTA = 0.5, 2.0


class StudyEpisodes(Addition):
    identifier = "episodes"
    title = tr_noop("Neighbours that change together")
    help = tr_noop(
        "Finds where and when a measure rose or fell across several neighbouring blocks at once. "
        "The output is the study with a dated layer of episodes, which its report then shows."
    )

    def declare_options(self) -> list[Parameter]:
        return [declare.text("MEASURE", tr("Measure (the built share if not set)")), *_rule()]

    def add(self, study: Study, run: Run, progress: Progress) -> tuple[Study, str]:
        from ...core.study.episodes import (
            EpisodeSettings,
            describe_episodes,
            outline_episodes,
            usual_measure,
        )

        measure = run.text("MEASURE").lower() or usual_measure(study.blocks)
        settings = EpisodeSettings(measure, *_read_rule(run))
        episode_set = outline_episodes(study.blocks, study.evolution, settings, progress)
        return replace(study, episode_set=episode_set), describe_episodes(episode_set, study.blocks)

    def load(self, run: Run, study: Study) -> None:
        _load(run.context, run.output(), "episodes", tr("Episodes"))


class ReuseClusters(Addition):
    identifier = "reuse"
    title = tr_noop("Reuse another study's clusters")
    help = tr_noop(
        "Gives each history of a study the cluster of those most like it in another study, or "
        "marks it as unlike them all. The output is the study with a layer in the other’s names "
        "and colours, and a table of both studies’ amounts. It keeps its own clusters too."
    )

    def declare_options(self) -> list[Parameter]:
        return [declare.study("OTHER", tr("Study whose clusters are reused"))]

    def add(self, study: Study, run: Run, progress: Progress) -> tuple[Study, str]:
        from ...core.store import load_study
        from ...core.study.transfer import describe_reuse, reference_of, reuse_typology

        path = Path(run.file("OTHER"))
        reference = reference_of(load_study(path, progress.part(0, 0.5)), path.stem)
        reuse = reuse_typology(study, reference, progress.part(0.5, 1))
        sentence = describe_reuse(study, reuse, study.settings.tree.weighting)
        return replace(study, reuse=reuse), sentence

    def load(self, run: Run, study: Study) -> None:
        _load(run.context, run.output(), "reused", tr("Reused clusters"))


class SeriesEpisodes(FromSeries):
    """Builds no tree, so the number of series has no limit."""

    identifier = "seriesepisodes"
    title = tr_noop("Neighbours that change together, from series of numbers")
    help = tr_noop(
        "Finds where and when a number rose or fell across several neighbouring polygons or lines "
        "at once, such as speeds by road link. Give the fields as in “Study from series of "
        "numbers”. The output is a dated layer of episodes."
    )

    def declare(self) -> list[Parameter]:
        return [
            *self.declare_inputs(),
            *_rule(),
            declare.output(tr("Episodes"), declare.GEOPACKAGE),
        ]

    def compute(self, run: Run) -> Outputs:
        from ...core.blocks.build import build_blocks
        from ...core.evolution.follow import follow_blocks
        from ...core.store.additions import EPISODES, write_episodes_file
        from ...core.study.episodes import EpisodeSettings, describe_episodes, outline_episodes

        settings = EpisodeSettings("value", *_read_rule(run))
        progress, path = run.progress, run.output()
        blocks = build_blocks(self._snapshots, self._settings.blocks, progress.part(0, 0.3))
        evolution = follow_blocks(blocks, None, progress.part(0.3, 0.4, self.displayName()))
        episode_set = outline_episodes(blocks, evolution, settings, progress.part(0.4, 0.9))
        write_episodes_file(blocks, episode_set, path, progress.part(0.9, 1))
        run.feedback.pushInfo(describe_episodes(episode_set, blocks))
        _load(run.context, path, EPISODES, tr("Episodes"))
        return {"OUTPUT": path}


def _rule() -> list[Parameter]:
    delta = declare.amount(
        "DELTA", tr("Widest gap between neighbours’ values (δ; 0.5 is 50%)"), _USUAL_DELTA
    )
    delta.setMaximum(_WIDEST_DELTA)
    delta.setMetadata({"widget_wrapper": {"decimals": 2}})
    directed = declare.switch("DIRECTED", tr("Respect the direction of lines"))
    return [delta, *declare.advanced(directed)]


def _read_rule(run: Run) -> tuple[float, bool]:
    return run.amount("DELTA") or 0.0, run.switch("DIRECTED")


def _load(context: QgsProcessingContext, path: str, table: str, title: str) -> None:
    from ...core.store.additions import EPISODES
    from ...core.symbology.additions import date_episodes
    from ..map.layers import load_result

    def finish(layer: QgsVectorLayer) -> None:
        layer.setCustomProperty(STUDY_PROPERTY, True)
        if table == EPISODES:
            date_episodes(layer)

    load_result(context, f"{path}|layername={table}", title, finish)
