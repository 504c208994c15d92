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
from .plan import belongs, study_dates
from .reading import Layer
from .result import Blocks
from .snapshot import Snapshot
from .study_area import check_in_area, chosen_area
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
    quiet = part.part(0, 0)
    area = chosen_area(_of(layers, Role.AREA), quiet)
    if series := _of(layers, Role.SERIES):
        ground = series_ground(series, dates, area, crs, quiet)
        found = tuple(finding for layer in layers for finding in layer.findings)
        whole, surveys = multi_polygon(ground.area), tuple(ground.surveys)
        return Blocks(wkt_of(crs), whole, tuple(ground.wkbs), surveys, found, None, True, digest)
    dated = dated_layers(
        [x for x in layers if x.choice.role is not Role.AREA], dates, settings.undated, quiet
    )
    row_by_row = is_one_table([layer.snapshot for layer in layers])
    if row_by_row:
        ground = table_ground(_of(layers, Role.LABELLED), area, crs, quiet)
    else:
        ground = tiled_ground(dated, dates, area, settings.gap, crs, part)
    found = tuple(
        finding
        for layer in (*_of(layers, Role.AREA), *(each.layer for each in dated))
        for finding in layer.findings
    )

    part = progress.part(0.7, 0.75, tr("Measuring the blocks and their buildings"))
    for date in dates:
        if buildings := [x for x in _of(layers, Role.BUILDINGS) if belongs(x.choice, date)]:
            check_in_area(buildings, ground.area, part.part(0, 0))
    pool = footprints_of(dated, dates, part.part(0, 0))
    surveys, changes = measured(
        ground, pool, settings.open_space, progress.part(0.75, 1, part.stage)
    )
    return Blocks(
        wkt_of(crs),
        multi_polygon(ground.area),
        tuple(ground.wkbs),
        surveys,
        (*found, *ground.findings),
        changes,
        row_by_row,
        digest,
    )


def _of(layers: Sequence[Layer], role: Role) -> list[Layer]:
    return [layer for layer in layers if layer.choice.role is role]
