"""A figure or a report that is composed, and that only QGIS's layouts have yet to write."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ...core.progress import Progress
from ...core.study.study import Study
from ...core.words import tr
from .maps import draw_maps, suit_vectors
from .page import Map, Page, Picture


@dataclass(frozen=True)
class Backdrop:
    """The project's layers around the blocks, by their ids and from the top down."""

    above: tuple[str, ...] = ()
    below: tuple[str, ...] = ()
    credits: tuple[str, ...] = ()
    opacity: float = 1.0
    """Of the blocks."""


@dataclass(frozen=True, eq=False)
class Draft:
    """It holds no QGIS object, so a worker can hand it to the main thread."""

    study: Study
    title: str
    pages: tuple[Page, ...]
    dpi: int
    backdrop: Backdrop = field(default_factory=Backdrop)
    images: Mapping[Map, Picture] = field(default_factory=dict)
    """The maps that were drawn beforehand. The layout draws the others, as vectors."""


def with_images(draft: Draft, progress: Progress, always: bool = False) -> Draft:
    """Draw the maps now, unless they are light enough to be written as vectors."""
    placed = (item for page in draft.pages for item in page.items)
    maps = [(item.content, item) for item in placed if isinstance(item.content, Map)]
    opacity = draft.backdrop.opacity
    if not always and opacity == 1 and suit_vectors(draft.study, [shown for shown, _ in maps]):
        return draft
    progress = progress.part(0, 1, tr("Drawing the maps"))
    return replace(draft, images=draw_maps(draft.study, maps, draft.dpi, opacity, progress))
