"""From dated layers to measured blocks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem

from ..common.i18n import tr
from ..common.progress import Progress
from ..geometry.geometry_array import GeometryArray
from ..geometry.wkb import multi_polygon
from ..inputs.choices import BlockSettings, Role, Undated
from ..inputs.crs import wkt_of, working_crs
from ..inputs.dating import Dated, dated_layers
from ..inputs.labels import with_codes
from ..inputs.plan import belongs, study_dates
from ..inputs.reading import Layer
from ..inputs.snapshot import Snapshot
from ..inputs.study_layers import clean_inputs, digest_of, is_one_table, read_inputs
from .buildings.census import Census, take_census
from .buildings.footprints import footprints_of
from .built_up.cutting import cut_at_edge
from .measuring.surveying import measured, with_bare
from .numbering import NumberedBlocks, numbered, series_ground, table_ground, tile_dates
from .parcels import parcel_ground
from .raster.ground import raster_ground
from .result import Blocks
from .streets import streets_of
from .study_area import check_in_area, chosen_area


def build_blocks(
    snapshots: Sequence[Snapshot],
    settings: BlockSettings,
    progress: Progress,
    earlier: Blocks | None = None,
) -> Blocks:
    """Make and measure the blocks of every date. Gives back `earlier` if nothing has changed."""
    dates = study_dates(settings)
    layers = read_inputs(snapshots, dates, progress.part(0, 0.22, tr("Reading the layers")))
    part = progress.part(0.22, 0.3, tr("Checking the layers"))
    digest = digest_of(layers, settings, part)
    # The digest knows only the frame of a raster, not its cells.
    if earlier and earlier.digest == digest and not any(each.raster for each in snapshots):
        return earlier
    crs = working_crs(layers)
    clean_inputs(layers, crs, part)
    part = progress.part(0.3, 0.8, tr("Making the blocks"))
    ground, census = _lay_out(with_codes(layers), dates, settings, crs, part)
    # The census now holds all that is needed of the buildings, which are most of the memory.
    del layers
    blocks = Blocks(
        wkt_of(crs),
        multi_polygon(ground.area),
        tuple(ground.wkbs),
        tuple(ground.surveys),
        tuple(ground.findings),
        row_by_row=ground.row_by_row,
        digest=digest,
        land_take=ground.land_take,
        streets=ground.streets,
        cell_paths=ground.cell_paths,
        legend=ground.legend,
    )
    if census is None:
        return blocks
    part = progress.part(0.8, 1, tr("Measuring the blocks and their buildings"))
    return measured(blocks, ground.outlines, census, settings.open_space, part)


def _lay_out(
    layers: Sequence[Layer],
    dates: Sequence[int],
    settings: BlockSettings,
    crs: QgsCoordinateReferenceSystem,
    progress: Progress,
) -> tuple[NumberedBlocks, Census | None]:
    """Give the blocks with every finding, and the buildings. Series have nothing to measure."""
    quiet = progress.quiet()
    area, census = chosen_area(_of(layers, Role.AREA), quiet), None
    if series := _of(layers, Role.SERIES):
        ground = series_ground(series, dates, area, crs, quiet)
    elif any(layer.snapshot.raster for layer in layers):
        ground = raster_ground(_of(layers, Role.LABELLED, Role.PARCELS), dates, area, crs, progress)
        census = _census([], dates, ground.area, settings, quiet)
    elif parcels := _of(layers, Role.PARCELS):
        ground = parcel_ground(parcels, dates, area, crs, quiet)
        census = _census([], dates, ground.area, settings, quiet)
    else:
        dated = dated_layers(layers, dates, settings, quiet)
        layers = [each.layer for each in dated]
        if is_one_table([layer.snapshot for layer in layers]):
            ground = table_ground(_of(layers, Role.LABELLED), area, crs, quiet)
            census = _census(dated, dates, ground.area, settings, quiet)
        else:
            ground, census = _tiled(dated, dates, area, settings, crs, progress)
    found = [finding for layer in layers for finding in layer.findings]
    return replace(ground, findings=[*found, *ground.findings]), census


def _tiled(
    layers: Sequence[Dated],
    dates: Sequence[int],
    area: GeometryArray | None,
    settings: BlockSettings,
    crs: QgsCoordinateReferenceSystem,
    progress: Progress,
) -> tuple[NumberedBlocks, Census]:
    quiet = progress.quiet()
    area, streets, findings = tile_dates(layers, dates, area, settings.gap, progress.part(0, 0.25))
    census = _census(layers, dates, area, settings, progress.part(0.25, 0.4))
    tilings, land_take, lines = streets, None, None
    if streets[0].labels is None:
        bounding = [x for x in layers if x.layer.choice.role in (Role.NETWORK, Role.BLOCKS)]
        lines = streets_of(bounding, dates, area, quiet)
    if lines and len(census.stock):
        tilings = with_bare(streets, census, quiet)
        if settings.built_up_edge or streets[0].streetless:
            part = progress.part(0.4, 0.95, tr("Drawing the edge of built-up ground"))
            tilings, land_take = cut_at_edge(tilings, census, settings, part)
    ground = numbered(area, tilings, dates, crs, quiet)
    return replace(ground, findings=findings, land_take=land_take, streets=lines), census


def _census(
    layers: Sequence[Dated],
    dates: Sequence[int],
    area: GeometryArray,
    settings: BlockSettings,
    progress: Progress,
) -> Census:
    """Take stock of the building layers, which may be none. Refuses a date that lies elsewhere."""
    given = [each for each in layers if each.layer.choice.role is Role.BUILDINGS]
    serving = (tuple(x.layer for x in given if belongs(x.layer.choice, date)) for date in dates)
    for some in filter(None, dict.fromkeys(serving)):
        check_in_area(some, area, progress.quiet())
    pool = footprints_of(given, dates, progress.quiet())
    if settings.undated is Undated.ALWAYS:
        pool = replace(pool, undated=np.zeros(len(pool.areas), bool))
    return take_census(pool, progress)


def _of(layers: Sequence[Layer], *roles: Role) -> list[Layer]:
    return [layer for layer in layers if layer.choice.role in roles]
