"""What a printed map draws: rows of the study's layers, each with its swatch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ...core.blocks.land_take import Fate
from ...core.common.arrays import Extent, Floats, Ints
from ...core.common.i18n import tr
from ...core.common.progress import SILENT, Progress
from ...core.geometry.qgs_geometry import boxes_of, from_wkb
from ...core.results.blind_spots import has_undated_streets
from ...core.study.study import Study
from ...core.symbology.swatches import Swatch, Symbology, swatches_of_rows

BUILDING = "#3a3a3a"

_STREET = "#a39f98"
_FARTHEST = {"buildings": 36.0, "streets": 70.0}
"""In metres to the millimetre: beyond this they cannot be read."""
_boxes: WeakKeyDictionary[Any, Floats] = WeakKeyDictionary()


class LayerPart(Enum):
    """What a layer is to its map, which decides its symbols."""

    BLOCKS = "blocks"
    """Outlined, and perhaps striped, as on screen."""
    GROUND = "ground"
    """Pale, under the subject."""
    SUBJECT = "subject"
    DETAIL = "detail"
    """Streets and buildings."""


@dataclass(frozen=True, eq=False)
class MapLayer:
    table: str
    """`blocks`, or the name of another of the study's layers."""
    part: LayerPart
    swatches: tuple[Swatch, ...]
    rows: Ints
    """One less than each feature's fid."""
    swatch_of: Ints

    @classmethod
    def of(
        cls, table: str, part: LayerPart, swatches: Sequence[Swatch], swatch_of: Ints
    ) -> MapLayer:
        """Take a swatch, or -1, for every row of the table."""
        rows = np.flatnonzero(swatch_of >= 0)
        return cls(table, part, tuple(swatches), rows, swatch_of[rows].astype(np.int64))

    def within(self, study: Study, extent: Extent, progress: Progress = SILENT) -> MapLayer:
        """Keep the rows whose boxes meet an extent."""
        west, south, east, north = boxes_in(study, self.table, progress)
        meets = (
            (west <= extent[2]) & (south <= extent[3]) & (east >= extent[0]) & (north >= extent[1])
        )
        kept = meets[self.rows]
        return replace(self, rows=self.rows[kept], swatch_of=self.swatch_of[kept])


def outlines_in(study: Study, table: str) -> Sequence[bytes]:
    return _source(study, table)[1]


def boxes_in(study: Study, table: str, progress: Progress = SILENT) -> Floats:
    """Give the features' four bounds, a row each. They are measured once."""
    owner, outlines = _source(study, table)
    if owner not in _boxes:
        _boxes[owner] = boxes_of(
            map(from_wkb, progress.quiet().each(outlines, len(outlines)))
        ).T.copy()
    return _boxes[owner]


def blocks_layer(
    study: Study, survey: int, part: LayerPart, swatches: Sequence[Swatch], swatch_of: Ints
) -> MapLayer:
    """Take a swatch, or -1, for each block of one date."""
    layer = MapLayer.of("blocks", part, swatches, swatch_of)
    return replace(layer, rows=study.blocks.surveys[survey].blocks[layer.rows])


def layers_of(study: Study, symbology: Symbology, survey: int) -> tuple[MapLayer, ...]:
    """Give what the screen shows of a symbology at one date, naming every colour that it uses."""
    swatch_of, swatches = swatches_of_rows(study, symbology, survey), symbology.swatches
    named = {
        c for each in swatches if each.in_legend and len(each.colours) == 1 for c in each.colours
    }
    swatches = tuple(
        replace(each, in_legend=True)
        if len(each.colours) == 1 and each.colours[0] not in named
        else each
        for each in swatches
    )
    layers = [blocks_layer(study, survey, LayerPart.BLOCKS, swatches, swatch_of)]
    for table, overlay in symbology.overlays.items():
        known = dict(zip(overlay.values[survey].tolist(), overlay.swatch_of[survey].tolist()))
        found = np.array(
            [known.get(value, -1) for value in _values(study, overlay.field)], np.int64
        )
        layers.append(MapLayer.of(table, LayerPart.SUBJECT, overlay.swatches, found))
    return tuple(layers)


def details(study: Study, survey: int, metres_per_mm: float) -> list[MapLayer]:
    """Give those of one date's streets and buildings that can be read at a scale."""
    streets = tr("Streets (undated)") if has_undated_streets(study) else tr("Streets")
    layers = (
        ("streets", study.blocks.streets, Swatch(streets, (_STREET,))),
        ("buildings", study.blocks.stock, Swatch(tr("Buildings"), (BUILDING,))),
    )
    return [
        MapLayer.of(table, LayerPart.DETAIL, [swatch], np.where(own.standing(survey), 0, -1))
        for table, own, swatch in layers
        if own and metres_per_mm <= _FARTHEST[table]
    ]


def _source(study: Study, table: str) -> tuple[object, Sequence[bytes]]:
    blocks, take = study.blocks, study.land_take
    if table == "pieces":
        return study.evolution, study.evolution.pieces
    if table == "land_patches" and take:
        return take, take.ground.wkb.tolist()
    if table == "streets" and blocks.streets:
        return blocks.streets, blocks.streets.lines
    if table == "buildings" and blocks.stock:
        return blocks.stock, blocks.stock.outlines
    return blocks, blocks.outlines


def _values(study: Study, field: str) -> Sequence[object]:
    """Give the field by which an overlay is drawn, for each row of its layer."""
    if field == "fid":
        return range(1, len(study.evolution.pieces) + 1)
    if field == "sequence" or study.land_take is None:
        return [study.clustering.texts[at] for at in study.histories.of_path.tolist()]
    pairs = zip(study.land_take.fates.tolist(), study.land_take.surveys.tolist())
    return [f"{Fate(fate).word} {study.dates[survey]}" for fate, survey in pairs]
