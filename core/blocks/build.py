"""From dated layers to measured blocks."""

from __future__ import annotations

from collections.abc import Sequence

from ..progress import Progress
from ..words import tr
from .bulk.wkb import multi_polygon
from .choices import BlockSettings, Role
from .crs import wkt_of, working_crs
from .dating import dated_layers
from .ground import series_ground, table_ground, tiled_ground
from .inputs import clean_inputs, digest_of, is_one_table, read_inputs
from .labels import with_codes
from .plan import study_dates
from .reading import Layer
from .result import Blocks
from .snapshot import Snapshot
from .study_area import chosen_area
from .surveying import footprints_of, measured


def build_blocks(
    snapshots: Sequence[Snapshot],
    settings: BlockSettings,
    progress: Progress,
    earlier: Blocks | None = None,
) -> Blocks:
    """Make and measure the blocks of every date. Gives back `earlier` if nothing has changed."""
    dates = study_dates(settings)
    layers = read_inputs(snapshots, dates, progress.part(0, 0.35, tr("Reading the layers")))
    part = progress.part(0.35, 0.45, tr("Checking the layers"))
    digest = digest_of(layers, settings, part)
    if earlier is not None and earlier.digest == digest:
        return earlier
    crs = working_crs(layers)
    clean_inputs(layers, crs, part)
    layers = with_codes(layers)

    part = progress.part(0.45, 0.7, tr("Making the blocks"))
    area = chosen_area(_of(layers, Role.AREA), part.quiet())
    if series := _of(layers, Role.SERIES):
        ground = series_ground(series, dates, area, crs, part.quiet())
        surveys, changes = tuple(ground.surveys), None
    else:
        dated = dated_layers(layers, dates, settings.undated, part.quiet())
        layers = [each.layer for each in dated]
        if is_one_table([layer.snapshot for layer in layers]):
            ground = table_ground(_of(layers, Role.LABELLED), area, crs, part.quiet())
        else:
            ground = tiled_ground(dated, dates, area, settings.gap, crs, part)
        part = progress.part(0.7, 1, tr("Measuring the blocks and their buildings"))
        pool = footprints_of(dated, dates, ground.area, part.quiet())
        surveys, changes = measured(ground, pool, settings.open_space, part.part(0.1, 1))
    return Blocks(
        wkt_of(crs),
        multi_polygon(ground.area),
        tuple(ground.wkbs),
        surveys,
        (*(finding for layer in layers for finding in layer.findings), *ground.findings),
        changes,
        ground.row_by_row,
        digest,
    )


def _of(layers: Sequence[Layer], role: Role) -> list[Layer]:
    return [layer for layer in layers if layer.choice.role is role]
