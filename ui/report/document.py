"""The report: one PDF, from the summary to the method."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...core.common.i18n import language, tr, writing_in
from ...core.common.progress import SILENT, Progress
from ...core.results.zones import Zones
from ...core.study.study import Study
from .credits import credit_line, sources_of, study_name
from .draft import Draft, with_images
from .facts import Facts, gather_facts
from .flow import Flow
from .page import Band, Paper, beside, overlay, stack
from .sections.additions import write_episodes, write_reused
from .sections.amounts import write_amounts, write_flows
from .sections.clusters import write_clusters
from .sections.method import write_method
from .sections.overview import write_maps, write_tree
from .sections.summary import write_summary
from .typeset import SMALL, text
from .writing import check_suffix, write_now

Section = Callable[[Facts, Flow, Progress], None]

SECTIONS: tuple[Section, ...] = (
    write_summary,
    write_maps,
    write_tree,
    write_clusters,
    write_flows,
    write_amounts,
    write_episodes,
    write_reused,
    write_method,
)
"""In order. Each begins with `flow.chapter`, and adds nothing if the study has nothing for it."""

_DPI = 300
_MAX_MAP_BYTES = 18e6
"""So that a report can be sent by e-mail."""
_CONTENTS_COLUMNS = 3


@dataclass(frozen=True)
class ReportOptions:
    """What is left empty is taken from the study, or from QGIS."""

    language: str = ""
    paper: Paper = Paper.A4
    title: str = ""
    sources: str = ""
    zones: Zones | None = None


def export_report(
    study: Study,
    study_path: str | Path,
    target: str | Path,
    options: ReportOptions = ReportOptions(),
    progress: Progress = SILENT,
) -> None:
    """Write the report as a PDF."""
    draft = prepare_report(study, Path(study_path), Path(target), options, progress.part(0, 0.7))
    write_now(draft, Path(target), progress.part(0.7, 1))


def prepare_report(
    study: Study, study_path: Path, target: Path, options: ReportOptions, progress: Progress
) -> Draft:
    """Do all that comes before the final write. Any thread may call this."""
    check_suffix(target, (".pdf",))
    draft = compose_report(study, study_path, options, progress.part(0, 0.4))
    return with_images(draft, progress.part(0.4, 1), always=True, most_bytes=_MAX_MAP_BYTES)


def compose_report(
    study: Study, study_path: Path, options: ReportOptions, progress: Progress = SILENT
) -> Draft:
    """Lay out the report's pages."""
    progress = progress.part(0, 1, tr("Laying out the report"))
    with writing_in(options.language or language()):
        title = options.title.strip() or study_name(study, study_path)
        credit = credit_line(options.sources.strip() or sources_of(study))
        facts = gather_facts(study, title, options.zones, progress.part(0, 0.5))
        flow = Flow(options.paper, f"{title}, {study.dates[0]}–{study.dates[-1]}", credit, progress)
        put_contents = flow.reserve(_contents([("–", 0)] * len(SECTIONS), flow.width).height)
        for section, part in progress.part(0.5, 1).parts(SECTIONS):
            section(facts, flow, part)
        put_contents(_contents(flow.chapters[1:], flow.width))
        return Draft(study, title, flow.pages(), _DPI)


def _contents(chapters: list[tuple[str, int]], width: float) -> Band:
    step, each = width / _CONTENTS_COLUMNS, -(-len(chapters) // _CONTENTS_COLUMNS)
    lines = [
        overlay(
            [text(str(page), SMALL.weighted(True), 7), text(title, SMALL, step - 8, 1).moved(7)]
        )
        for title, page in chapters
    ]
    columns = [stack(lines[at : at + each], 0.4) for at in range(0, len(lines), each)]
    return stack([text(tr("Contents"), SMALL.weighted(True), width), beside(columns, step)], 1)
