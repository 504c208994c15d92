"""From dated layers to measured blocks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from qgis.core import QgsCoordinateReferenceSystem

from ..common.i18n import tr
from ..common.progress import Progress
from ..geometry.wkb import multi_polygon
from ..inputs.choices import BlockSettings, Role
from ..inputs.crs import wkt_of, working_crs
from ..inputs.dating import dated_layers
from ..inputs.labels import with_codes
from ..inputs.plan import study_dates
from ..inputs.reading import Layer
from ..inputs.snapshot import Snapshot
from ..inputs.study_layers import clean_inputs, digest_of, is_one_table, read_inputs
from .measuring.footprints import Footprints
from .measuring.surveying import footprints_of, measured
from .numbering import NumberedBlocks, series_ground, table_ground, tiled_ground
from .result import Blocks
from .study_area import chosen_area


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
    part = progress.part(0.45, 0.72, tr("Making the blocks"))
    ground, pool = _lay_out(with_codes(layers), dates, settings, crs, part)
    # The pool now holds all that is needed of the buildings, which are most of the memory.
    del layers
    surveys, changes = tuple(ground.surveys), None
    if pool is not None:
        part = progress.part(0.72, 1, tr("Measuring the blocks and their buildings"))
        surveys, changes = measured(ground, pool, settings.open_space, part)
    return Blocks(
        wkt_of(crs),
        multi_polygon(ground.area),
        tuple(ground.wkbs),
        surveys,
        tuple(ground.findings),
        changes,
        ground.row_by_row,
        digest,
    )


def _lay_out(
    layers: Sequence[Layer],
    dates: Sequence[int],
    settings: BlockSettings,
    crs: QgsCoordinateReferenceSystem,
    progress: Progress,
) -> tuple[NumberedBlocks, Footprints | None]:
    """Give the blocks with every finding, and the footprints. Series have nothing to measure."""
    quiet = progress.quiet()
    area, pool = chosen_area(_of(layers, Role.AREA), quiet), None
    if series := _of(layers, Role.SERIES):
        ground = series_ground(series, dates, area, crs, quiet)
    else:
        dated = dated_layers(layers, dates, settings.undated, quiet)
        layers = [each.layer for each in dated]
        if is_one_table([layer.snapshot for layer in layers]):
            ground = table_ground(_of(layers, Role.LABELLED), area, crs, quiet)
        else:
            ground = tiled_ground(dated, dates, area, settings.gap, crs, progress.part(0, 0.85))
        pool = footprints_of(dated, dates, ground.area, quiet)
    found = [finding for layer in layers for finding in layer.findings]
    return replace(ground, findings=[*found, *ground.findings]), pool


def _of(layers: Sequence[Layer], role: Role) -> list[Layer]:
    return [layer for layer in layers if layer.choice.role is role]
