"""A figure or a report that is composed, and that only QGIS's layouts have yet to write."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import inf

from ...core.common.progress import Progress
from ...core.study.study import Study
from .images import draw_maps
from .maps import suit_vectors
from .page import Backdrop, Map, Page, Picture, Placed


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

    @property
    def maps(self) -> list[tuple[Map, Placed]]:
        placed = (item for page in self.pages for item in page.items)
        return [(item.content, item) for item in placed if isinstance(item.content, Map)]


def with_images(
    draft: Draft, progress: Progress, always: bool = False, most_bytes: float = inf
) -> Draft:
    """Draw the maps now, unless they are light enough to be written as vectors."""
    maps, opaque = draft.maps, draft.backdrop.opacity == 1
    if not always and opaque and suit_vectors(draft.study, [shown for shown, _ in maps]):
        return draft
    return replace(
        draft, images=draw_maps(draft.study, maps, draft.dpi, most_bytes, draft.backdrop, progress)
    )
