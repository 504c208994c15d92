"""A figure: maps, the tree or one of the report's charts, on a page or alone, or as frames."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import partial
from pathlib import Path

import numpy as np
from qgis.core import QgsRectangle
from qgis.PyQt.QtGui import QImage

from ...core.common.arrays import Extent
from ...core.common.errors import StudyError
from ...core.common.i18n import language, tr, writing_in
from ...core.common.progress import SILENT, Progress
from ...core.geometry.qgs_geometry import from_wkb
from ...core.results.doubtful_periods import doubtful_periods
from ...core.results.territory import Territory
from ...core.study.settings import Weighting
from ...core.study.study import Study
from ...core.symbology.extent import extent_of
from ...core.symbology.swatches import Symbology
from ...core.symbology.views import paint_classes, paint_clusters
from .credits import credit_line
from .document import report_figures
from .draft import Draft, with_images
from .drawings import shares_note, tree_band, tree_height
from .framing import telling_surveys
from .ground_maps import Layers, branches_map, classes_map, clusters_map, land_take_map, when_map
from .map_layers import layers_of
from .map_panels import MapPanel, MapView
from .maps import is_striped
from .page import BLACK, MARGIN, Backdrop, Band, Page, Paper, overlay, page_around, stack
from .symbols import patterns_of
from .typeset import HEADING, NOTE, SMALL, SUBTITLE, text
from .writing import check_suffix, numbered_files, page_image, write_pages

SUFFIXES = (".pdf", ".png", ".svg")

_GAP = 4.0
_COLUMN = (159.0, 170.0)
"""The width of a figure that is alone, and its greatest height."""
_LARGEST_TREE_POINTS = 11.0


class Subject(Enum):
    """What a figure shows."""

    CLUSTERS = "clusters"
    WHEN = "when"
    LAND_TAKE = "land_take"
    FOCUS = "focus"
    """One node: its first branch dark, its second light."""
    FOCUS_CLASSES = "focus_classes"
    """One node's ground, by its class at each date."""
    CLASSES = "classes"
    TREE = "tree"
    FROM_REPORT = "from_report"
    """The map or chart at `FigureOptions.rank` in the report."""


UNDATED_SUBJECTS = (Subject.FOCUS, Subject.TREE, Subject.FROM_REPORT)


@dataclass(frozen=True)
class FigureOptions:
    """Every choice about a figure. Its paper, language and sources are those of `Study.report`."""

    subject: Subject = Subject.CLUSTERS
    node: int | None = None
    """What a focus is on, or where the tree starts. The root, if None."""
    rank: int = 0
    symbology: Symbology | None = None
    """Shown in place of the subject's own."""
    dates: tuple[int, ...] = ()
    frames: bool = False
    """Whether each date has a page of its own."""
    title: str = ""
    alone: bool = False
    """Whether it has the width of a column of text, and no page around it."""
    wide: bool | None = None
    dpi: int = 300
    greyscale: bool = False
    extent: Extent | None = None
    backdrop: Backdrop = field(default_factory=Backdrop)
    shares_by: Weighting | None = None


def export_figure(
    study: Study,
    target: str | Path,
    options: FigureOptions = FigureOptions(),
    progress: Progress = SILENT,
) -> list[Path]:
    """Write a figure as PDF, PNG or SVG, by the target's suffix."""
    target = Path(target)
    check_suffix(target, SUFFIXES)
    draft, suffix = compose_figure(study, options, progress.part(0, 0.15)), target.suffix.lower()
    as_images = suffix == ".png" or (suffix == ".svg" and _needs_clipping(draft))
    draft = with_images(draft, progress.part(0.15, 0.7, tr("Drawing the maps")), always=as_images)
    write_pages(draft, target, progress.part(0.7, 1))
    return numbered_files(target, len(draft.pages))


def figure_image(study: Study, options: FigureOptions, progress: Progress = SILENT) -> QImage:
    """Draw a figure's first page."""
    draft = compose_figure(study, options, progress.part(0, 0.2))
    draft = with_images(replace(draft, pages=draft.pages[:1]), progress.part(0.2, 0.8), always=True)
    return page_image(draft, draft.pages[0], progress)


def compose_figure(study: Study, options: FigureOptions, progress: Progress = SILENT) -> Draft:
    """Lay out a figure's pages."""
    with writing_in(study.report.language or language()):
        taken = None
        if options.subject is Subject.FROM_REPORT:
            taken = report_figures(study, progress)[options.rank]
        title = options.title.strip() or (taken.title if taken else default_title(study, options))
        credit = credit_line(study, options.backdrop.credits, signed=not options.alone)
        paper = None if options.alone else Paper.named(study.report.paper)
        frame = _Frame(paper, title, _subtitle(study, options), credit, options.greyscale)
        if taken:
            width, height = frame.room(bool(options.wide))
            pages = [
                frame.page(
                    bool(options.wide), taken.make(width, min(height, 1.4 * taken.heights[1]))
                )
            ]
        elif options.subject is Subject.TREE:
            pages = [_tree_page(study, options, frame)]
        else:
            pages = _map_pages(study, options, frame, progress)
    return Draft(study, title, tuple(pages), options.dpi, options.backdrop)


def default_title(study: Study, options: FigureOptions) -> str:
    titles = {
        Subject.CLUSTERS: tr("Kinds of change"),
        Subject.WHEN: tr("Where and when the ground changed"),
        Subject.LAND_TAKE: tr("Where land was taken"),
        Subject.CLASSES: tr("Classes by date"),
        Subject.FROM_REPORT: "",
    }
    if options.subject in titles:
        return titles[options.subject]
    if (node := _node(study, options)) == study.tree.root:
        return tr("The tree of histories") if options.subject is Subject.TREE else tr("Whole study")
    return study.name(node)


def default_dates(study: Study, options: FigureOptions) -> tuple[int, ...]:
    """Give every date for frames, and otherwise those that best tell the change."""
    if options.subject in UNDATED_SUBJECTS:
        return ()
    if options.frames:
        return study.dates
    if options.subject in (Subject.WHEN, Subject.LAND_TAKE):
        return study.dates[-1:]
    node = _node(study, options) if options.subject is Subject.FOCUS_CLASSES else study.tree.root
    return tuple(study.dates[survey] for survey in telling_surveys(study, node))


@dataclass(frozen=True)
class _Frame:
    """What stands above and below a figure's content."""

    paper: Paper | None
    """None for a figure that is alone."""
    title: str
    subtitle: str
    credit: str
    greyscale: bool

    def room(self, wide: bool) -> tuple[float, float]:
        if self.paper is None:
            return _COLUMN
        width, height = _turned(self.paper, wide)
        head, foot = self._bands(width - 2 * MARGIN)
        return width - 2 * MARGIN, height - 2 * MARGIN - head.height - foot.height - 2 * _GAP

    def page(self, wide: bool, content: Band) -> Page:
        if self.paper is None:
            return page_around(stack([content, self._bands(_COLUMN[0])[1]], 1.5), _COLUMN[0])
        width, height = _turned(self.paper, wide)
        head, foot = self._bands(width - 2 * MARGIN)
        body = stack([head, content], _GAP).moved(MARGIN, MARGIN)
        return Page(
            width, height, overlay([body, foot.moved(MARGIN, height - MARGIN - foot.height)]).items
        )

    def _bands(self, width: float) -> tuple[Band, Band]:
        style = replace(HEADING, colour=BLACK) if self.greyscale else HEADING
        head = [text(self.title, style, width, 3), text(self.subtitle, SUBTITLE, width, 2)]
        return stack(head, 0.5), text(self.credit, NOTE, width, 5)


def _turned(paper: Paper, wide: bool) -> tuple[float, float]:
    short, long = paper.value
    return (long, short) if wide else (short, long)


def _map_pages(
    study: Study, options: FigureOptions, frame: _Frame, progress: Progress
) -> list[Page]:
    views = _views(study, options)
    panel = MapPanel(study, views, options.extent or extent_of(study), options.greyscale)
    panels = [panel]
    if options.frames:
        panels = [replace(panel, views=(view,), whole_legend=True) for view in views]
    wide = options.wide
    if wide is None:
        wide = min((True, False), key=lambda w: panels[0].arrange(*frame.room(w)).cost)
    room = frame.room(wide)
    return [frame.page(wide, each.band(*room)) for each in progress.each(panels, len(panels))]


def _views(study: Study, options: FigureOptions) -> tuple[MapView, ...]:
    """Give a map for each date, or one map of pieces of ground where dates make no difference."""
    last, subject = len(study.dates) - 1, options.subject
    if subject is Subject.FOCUS:
        return (MapView(branches_map(study, _node(study, options)), last),)
    is_free = not (options.dates or options.frames)
    surveys = study.blocks.surveys
    is_fixed = all(np.array_equal(survey.blocks, surveys[0].blocks) for survey in surveys)
    if subject is Subject.CLUSTERS and is_free and is_fixed:
        return (MapView(clusters_map(study), last),)
    dates = options.dates or default_dates(study, options)
    if not set(dates) & set(study.dates):
        raise StudyError(
            tr("The study has none of the dates chosen for this figure."),
            tr("Choose among: {names}.", names=", ".join(map(str, study.dates))),
        )
    draw = _drawer(study, options)
    return tuple(MapView(draw(at), at, str(d)) for at, d in enumerate(study.dates) if d in dates)


def _drawer(study: Study, options: FigureOptions) -> Callable[[int], Layers]:
    subject = options.subject
    if subject is Subject.WHEN and not options.symbology:
        return partial(when_map, study, doubtful=doubtful_periods(Territory.of(study)))
    if subject is Subject.LAND_TAKE and not options.symbology:
        return partial(land_take_map, study)
    if options.symbology or subject is Subject.CLUSTERS:
        return partial(layers_of, study, options.symbology or paint_clusters(study))
    if not study.classes.known:
        raise StudyError(tr("This study has no classes."), tr("Show its clusters instead."))
    if subject is Subject.CLASSES:
        return partial(layers_of, study, paint_classes(study))
    return partial(classes_map, study, study.histories_under(_node(study, options)))


def _tree_page(study: Study, options: FigureOptions, frame: _Frame) -> Page:
    wanted, wide = tree_height(study, options.node), options.wide
    if wide is None:
        wide = wanted <= frame.room(True)[1]
    width, height = frame.room(wide)
    growth = min(max(height / wanted, 1), _LARGEST_TREE_POINTS / SMALL.points * width / 267)
    growth = max(growth, 1)
    size = (width, min(height, 1.3 * growth * wanted))
    colour_of = _grey_of(study) if options.greyscale else None
    by = options.shares_by or study.settings.tree.weighting
    return frame.page(
        wide, tree_band(study, size, by, options.node, growth * SMALL.points, colour_of)
    )


def _grey_of(study: Study) -> Callable[[int], str]:
    typology, patterns = study.typology, patterns_of(c.colour for c in study.clusters)
    tones = {node: patterns[typology.colour(node)].tone for node in typology.pruning}
    return lambda node: tones.get(node, "")


def _subtitle(study: Study, options: FigureOptions) -> str:
    span = f"{study.dates[0]}–{study.dates[-1]}"
    subtitle = ", ".join(filter(None, (study.report.place_name, span)))
    if options.subject is not Subject.TREE:
        return subtitle
    return f"{subtitle}. {shares_note(study, options.shares_by)}"


def _node(study: Study, options: FigureOptions) -> int:
    return study.tree.root if options.node is None else options.node


def _needs_clipping(draft: Draft) -> bool:
    """Qt's SVG cannot clip, so stripes would spill out of blocks, and blocks out of their frame."""
    area = from_wkb(draft.study.blocks.area).boundingBox()
    return any(
        is_striped(shown) or not QgsRectangle(*shown.extent).contains(area)
        for shown, _ in draft.maps
    )
