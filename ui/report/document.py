"""The report: a brief and its annex, as a PDF or an ODT, and a brief for each zone."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from ...core.common.errors import StudyError
from ...core.common.files import replacing_all
from ...core.common.i18n import language, tr, writing_in
from ...core.common.progress import SILENT, Progress
from ...core.results.territory import Territory
from ...core.results.zones import Zones, saved_zones
from ...core.study.study import Study
from ..threads import call_on_gui
from .backdrops import backdrop_of
from .chapters import annex
from .content import Element, Figure, figures_in
from .credits import credit_line, title_of
from .draft import Draft, with_images
from .facts import Facts, with_quick_stability
from .flow import PageFlow
from .odt import odt_of
from .page import MARGIN, Backdrop, Paper, page_around
from .sections.brief import briefs
from .writing import check_suffix, pdf_of, png_of

REPORT_SUFFIXES = (".pdf", ".odt")
MAX_BRIEF_PAGES = 4

_DPI = 260
_MAX_MAP_BYTES = 18e6
"""So that a report can be sent by e-mail."""
_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]+')
_LONGEST_NAME = 60


@dataclass(frozen=True)
class ReportOptions:
    """What holds for one export. All else is in `Study.report`."""

    annex: bool = True
    each_zone: bool = False
    zones: Zones | None = None
    """In place of those saved in the study."""


@dataclass(frozen=True, eq=False)
class _Composed:
    elements: list[Element]
    flow: PageFlow
    draft: Draft
    footer: tuple[str, str]


def export_report(
    study: Study,
    target: str | Path,
    options: ReportOptions = ReportOptions(),
    progress: Progress = SILENT,
) -> list[Path]:
    """Write the report, and then any zones' briefs beside it: all of them, or none."""
    target = Path(target)
    check_suffix(target, REPORT_SUFFIXES)
    whole, backdrop = _gather(study, options, progress.part(0, 0.1, tr("Laying out the report")))
    if options.each_zone and whole.zones is None:
        raise StudyError(tr("A brief for each zone needs zones."), tr("Choose a layer of zones."))
    names = (
        whole.amounts.zones[1 : len(whole.zones.names) + 1]
        if whole.zones and options.each_zone
        else ()
    )
    files = [target, *zone_files(target, names)]
    with replacing_all(files) as drafts:
        for zone, part in progress.part(0.1, 1).parts(range(len(files))):
            part = part.part(0, 1, tr("Writing “{file}”", file=files[zone].name))
            has_annex = options.annex and not zone
            composed = _compose(replace(whole, zone=zone), has_annex, backdrop, part.part(0, 0.2))
            write = _odt if target.suffix.lower() == ".odt" else _pdf
            drafts[zone].write_bytes(write(composed, part.part(0.2, 1)))
    return files


def compose_report(study: Study, options: ReportOptions, progress: Progress = SILENT) -> Draft:
    """Lay out the report's pages."""
    whole, backdrop = _gather(study, options, progress.part(0, 0.5, tr("Laying out the report")))
    return _compose(whole, options.annex, backdrop, progress.part(0.5, 1)).draft


def report_figures(study: Study, progress: Progress = SILENT) -> list[Figure]:
    """List the report's maps and charts, always in one order, in the language being written."""
    study = replace(study, report=replace(study.report, omitted=()))
    facts = Facts(Territory.of(study), progress.quiet())
    return figures_in([*next(briefs(facts, Paper.A4.value[0] - 2 * MARGIN)), *annex(facts)])


def zone_files(target: Path, names: Sequence[str]) -> list[Path]:
    """Name a file after each zone, in a way that every system accepts and tells apart."""
    stems: dict[str, str] = {}
    for name in names:
        stem = f"{target.stem} - {_NOT_IN_FILE_NAMES.sub(' ', name)[:_LONGEST_NAME].strip(' .')}"
        numbered = chain([stem], (f"{stem} ({number})" for number in count(2)))
        stem = next(each for each in numbered if each.casefold() not in stems)
        stems[stem.casefold()] = stem
    return [target.with_name(stem + target.suffix) for stem in stems.values()]


def _gather(study: Study, options: ReportOptions, progress: Progress) -> tuple[Territory, Backdrop]:
    zones = options.zones or saved_zones(study, progress.part(0, 0.5))
    if options.annex and "tree" not in study.report.omitted:
        study = with_quick_stability(study, progress.part(0.5, 1))
    backdrop = progress.result_of(call_on_gui(lambda: backdrop_of(study.report)))
    with writing_in(study.report.language or language()):
        return Territory.of(study, zones), backdrop


def _compose(
    territory: Territory, has_annex: bool, backdrop: Backdrop, progress: Progress
) -> _Composed:
    study, facts = territory.study, Facts(territory, progress.quiet())
    paper = Paper.named(study.report.paper)
    with writing_in(study.report.language or language()):
        title = title_of(territory.name)
        footer = (
            f"{title}, {study.dates[0]}–{study.dates[-1]}",
            credit_line(study, backdrop.credits),
        )
        for elements in briefs(facts, paper.value[0] - 2 * MARGIN):
            flow = PageFlow(paper, *footer, progress)
            flow.extend(elements)
            if flow.page_count <= MAX_BRIEF_PAGES:
                break
        rest = list(annex(facts)) if has_annex else []
        flow.extend(progress.each(rest, len(rest)))
    return _Composed(
        [*elements, *rest], flow, Draft(study, title, flow.pages(), _DPI, backdrop), footer
    )


def _pdf(composed: _Composed, progress: Progress) -> bytes:
    draft = with_images(composed.draft, progress.part(0, 0.5), True, _MAX_MAP_BYTES)
    return pdf_of(draft, progress.part(0.5, 1))


def _odt(composed: _Composed, progress: Progress) -> bytes:
    """Make a picture of each figure, as it is on the PDF's pages."""
    drawn, settings = composed.flow.drawn, composed.draft.study.report
    pages = tuple(page_around(band, width) for width, band in drawn.values())
    draft = with_images(
        replace(composed.draft, pages=pages), progress.part(0, 0.4), True, _MAX_MAP_BYTES
    )
    pictures = {
        figure: (png_of(draft, page, progress), page.width, page.height)
        for figure, page in progress.part(0.4, 1).each(zip(drawn, pages), len(pages))
    }
    code, paper = settings.language or language(), Paper.named(settings.paper)
    return odt_of(composed.elements, pictures, composed.footer, paper, code)
