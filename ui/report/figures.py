"""A figure: one page of maps or of the tree, or a frame for each date."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

from qgis.core import QgsRectangle

from ...core.common.arrays import Extent
from ...core.common.errors import StudyError
from ...core.common.i18n import language, tr, writing_in
from ...core.common.progress import SILENT, Progress
from ...core.geometry.qgs_geometry import from_wkb
from ...core.study.settings import Weighting
from ...core.study.study import Study
from ...core.symbology.extent import extent_of
from ...core.symbology.swatches import Symbology
from ...core.symbology.views import paint_classes, paint_clusters, paint_focus
from .credits import credit_line, sources_of, study_name
from .draft import Draft, with_images
from .drawings import shares_note, tree_band, tree_height
from .framing import telling_surveys
from .map_panels import MapPanel
from .maps import is_striped
from .page import BLACK, MARGIN, Backdrop, Band, Page, Paper, overlay, stack
from .symbologies import paint_classes_of, without_sea
from .symbols import patterns_of
from .typeset import HEADING, NOTE, SMALL, SUBTITLE, text
from .writing import check_suffix, write_now

SUFFIXES = (".pdf", ".png", ".svg")

_GAP = 4.0
_LARGEST_TREE_POINTS = 11.0


class Subject(Enum):
    """What a figure shows."""

    CLUSTERS = "clusters"
    FOCUS = "focus"
    """One node: its first branch dark, its second light."""
    FOCUS_CLASSES = "focus_classes"
    """One node's blocks, by their class at each date."""
    CLASSES = "classes"
    TREE = "tree"


@dataclass(frozen=True)
class FigureOptions:
    """Every choice about a figure. What is left empty is chosen to suit the study."""

    subject: Subject = Subject.CLUSTERS
    node: int | None = None
    """What a focus is on, or where the tree starts. The root, if None."""
    symbology: Symbology | None = None
    """Shown in place of the subject's own."""
    dates: tuple[int, ...] = ()
    frames: bool = False
    """Whether each date has a page of its own."""
    title: str = ""
    sources: str = ""
    paper: Paper = Paper.A4
    wide: bool | None = None
    dpi: int = 300
    greyscale: bool = False
    extent: Extent | None = None
    backdrop: Backdrop = field(default_factory=Backdrop)
    shares_by: Weighting | None = None
    language: str = ""


def export_figure(
    study: Study,
    study_path: str | Path,
    target: str | Path,
    options: FigureOptions = FigureOptions(),
    progress: Progress = SILENT,
) -> None:
    """Write a figure as PDF, PNG or SVG, by the target's suffix. Call this on the main thread."""
    draft = prepare_figure(study, Path(study_path), Path(target), options, progress.part(0, 0.7))
    write_now(draft, Path(target), progress.part(0.7, 1))


def prepare_figure(
    study: Study, study_path: Path, target: Path, options: FigureOptions, progress: Progress
) -> Draft:
    """Do all that comes before the final write. Any thread may call this."""
    check_suffix(target, SUFFIXES)
    draft = compose_figure(study, study_path, options, progress.part(0, 0.2))
    suffix = target.suffix.lower()
    as_images = suffix == ".png" or (suffix == ".svg" and _needs_clipping(draft))
    return with_images(draft, progress.part(0.2, 1), always=as_images)


def compose_figure(
    study: Study, study_path: Path, options: FigureOptions, progress: Progress = SILENT
) -> Draft:
    """Lay out a figure's pages."""
    with writing_in(options.language or language()):
        title = options.title.strip() or default_title(study, options)
        frame = _Frame(
            options.paper,
            title,
            _subtitle(study, study_path, options),
            credit_line(options.sources.strip() or sources_of(study), options.backdrop.credits),
            options.greyscale,
        )
        if options.subject is Subject.TREE:
            pages = [_tree_page(study, options, frame)]
        else:
            pages = _map_pages(study, options, frame, progress)
    return Draft(study, title, tuple(pages), options.dpi, options.backdrop)


def default_title(study: Study, options: FigureOptions) -> str:
    node = _node(study, options)
    if options.subject is Subject.CLUSTERS:
        return tr("Kinds of change")
    if options.subject is Subject.CLASSES:
        return tr("Classes by date")
    if node == study.tree.root:
        return tr("The tree of histories") if options.subject is Subject.TREE else tr("Whole study")
    return f"{study.name(node)} ({study.tree.code(node)})"


def default_dates(study: Study, options: FigureOptions) -> tuple[int, ...]:
    """Give every date for frames, and otherwise those that best tell the change."""
    if options.frames:
        return study.dates
    whole = options.subject in (Subject.CLUSTERS, Subject.CLASSES)
    surveys = telling_surveys(study, study.tree.root if whole else _node(study, options))
    return tuple(study.dates[survey] for survey in surveys)


@dataclass(frozen=True)
class _Frame:
    """What stands above and below a figure's content."""

    paper: Paper
    title: str
    subtitle: str
    credit: str
    greyscale: bool

    def room(self, wide: bool) -> tuple[float, float]:
        width, height = self._size(wide)
        head, foot = self._bands(width - 2 * MARGIN)
        return width - 2 * MARGIN, height - 2 * MARGIN - head.height - foot.height - 2 * _GAP

    def page(self, wide: bool, content: Band) -> Page:
        width, height = self._size(wide)
        head, foot = self._bands(width - 2 * MARGIN)
        body = stack([head, content], _GAP).moved(MARGIN, MARGIN)
        return Page(
            width, height, overlay([body, foot.moved(MARGIN, height - MARGIN - foot.height)]).items
        )

    def _size(self, wide: bool) -> tuple[float, float]:
        short, long = self.paper.value
        return (long, short) if wide else (short, long)

    def _bands(self, width: float) -> tuple[Band, Band]:
        style = replace(HEADING, colour=BLACK) if self.greyscale else HEADING
        head = [text(self.title, style, width, 3), text(self.subtitle, SUBTITLE, width, 2)]
        return stack(head, 0.5), text(self.credit, NOTE, width, 5)


def _map_pages(
    study: Study, options: FigureOptions, frame: _Frame, progress: Progress
) -> list[Page]:
    dates = options.dates or default_dates(study, options)
    surveys = tuple(index for index, date in enumerate(study.dates) if date in dates)
    if not surveys:
        raise StudyError(
            tr("The study has none of the dates chosen for this figure."),
            tr("Choose among: {names}.", names=", ".join(map(str, study.dates))),
        )
    extent, merge = options.extent or extent_of(study), not (options.dates or options.frames)
    plate = MapPanel(study, _painting(study, options), surveys, extent, options.greyscale, merge)
    plates = [plate]
    if options.frames:
        plates = [replace(plate, surveys=(survey,), whole_legend=True) for survey in surveys]
    wide = options.wide
    if wide is None:
        wide = min((True, False), key=lambda w: plates[0].arrange(*frame.room(w)).cost)
    room = frame.room(wide)
    return [frame.page(wide, each.band(*room)) for each in progress.each(plates, len(plates))]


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
    patterns = patterns_of(paint_clusters(study))
    tones = {c.node: patterns[c.colour].tone for c in study.clusters if c.colour in patterns}
    return lambda node: tones.get(node, "")


def _painting(study: Study, options: FigureOptions) -> Symbology:
    if options.symbology:
        return options.symbology
    if options.subject is Subject.CLUSTERS:
        return without_sea(study, paint_clusters(study))
    if options.subject is Subject.FOCUS:
        return without_sea(study, paint_focus(study, _node(study, options)))
    if not study.classes.known:
        raise StudyError(tr("This study has no classes."), tr("Show its clusters instead."))
    if options.subject is Subject.CLASSES:
        return paint_classes(study)
    return paint_classes_of(study, study.clustering.histories_under(_node(study, options)))


def _subtitle(study: Study, study_path: Path, options: FigureOptions) -> str:
    subtitle = f"{study_name(study, study_path)}, {study.dates[0]}–{study.dates[-1]}"
    if options.subject is not Subject.TREE:
        return subtitle
    return f"{subtitle}. {shares_note(study, options.shares_by)}"


def _node(study: Study, options: FigureOptions) -> int:
    return study.tree.root if options.node is None else options.node


def _needs_clipping(draft: Draft) -> bool:
    """Qt's SVG cannot clip, so stripes would spill out of blocks, and blocks out of their frame."""
    area = from_wkb(draft.study.blocks.area).boundingBox()
    return any(
        is_striped(shown.symbology) or not QgsRectangle(*shown.extent).contains(area)
        for shown, _ in draft.maps
    )
