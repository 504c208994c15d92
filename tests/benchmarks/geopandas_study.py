"""The whole study as an expert would script it with momepy, geopandas, TanaT and fastcluster.

Every step is one vectorised call, dates run on threads, and only footprints that touch are
dissolved. To its advantage it closes no gap, estimates no tolerance, counts no building change,
measures no infill, steadies no class, and borrows our models and their evaluator.
"""

from concurrent.futures import ThreadPoolExecutor

import geopandas as gpd
import momepy
import numpy as np
import pandas as pd
import pyogrio
import shapely
from peers import average_linkage, tanat_dtw
from scipy.cluster.hierarchy import fcluster
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from urban_fabric.core.blocks.buildings.kinds import kind_chances
from urban_fabric.core.common.progress import thread_count

TOLERANCE = 10
CLEARANCE, RADIUS, MIN_OPEN = 15, 20, 2500
SQUARE = {"join_style": "mitre", "mitre_limit": 2}


def read(path, theme, date):
    names = pyogrio.list_layers(path)[:, 0]
    name = f"{theme}_{date}" if f"{theme}_{date}" in names else theme
    shapes = gpd.read_file(path, layer=name, columns=[], use_arrow=True).geometry.to_numpy()
    invalid = ~shapely.is_valid(shapes)
    shapes[invalid] = shapely.make_valid(shapes[invalid])
    return shapes


def enclosures(lines, area):
    noded = shapely.node(shapely.multilinestrings([*lines, area.boundary]))
    faces = shapely.get_parts(shapely.polygonize([noded]))
    shapely.prepare(area)
    faces = faces[shapely.contains(area, shapely.point_on_surface(faces))]
    sizes = shapely.area(faces)
    specks = (sizes < 100) | (2 * sizes < 1.5 * shapely.length(faces))
    blocks = faces[~specks]
    tree = shapely.STRtree(blocks)
    for speck in faces[specks]:
        near = tree.query(speck)
        host = near[shapely.length(shapely.intersection(blocks[near], speck)).argmax()]
        blocks[host] = blocks[host].union(speck)
    return blocks


def joined_buildings(footprints, blocks):
    spots = shapely.STRtree(shapely.point_on_surface(footprints))
    block, inside = spots.query(blocks, "contains")
    footprints = footprints[inside]
    first, second = shapely.STRtree(footprints).query(footprints)
    near = (first < second) & (block[first] == block[second])
    first, second = first[near], second[near]
    touch = shapely.dwithin(footprints[first], footprints[second], 0.01)
    links = coo_matrix((touch[touch], (first[touch], second[touch])), (len(block),) * 2)
    group = connected_components(links, directed=False)[1]
    order, counts = np.argsort(group, kind="stable"), np.bincount(group)
    starts = np.cumsum(counts) - counts
    shapes = footprints[order[starts]]
    for count in np.unique(counts[counts > 1]):
        members = order[starts[counts == count, None] + np.arange(count)]
        shapes[counts == count] = shapely.union_all(footprints[members], axis=1)
    return gpd.GeoDataFrame({"block": block[order[starts]]}, geometry=shapes)


def cut_at_edge(blocks, houses):
    """Open each block by a disc that stays clear of its buildings, and keep the large pieces."""
    houses = houses[houses.area >= 50]
    plots = shapely.buffer(
        shapely.oriented_envelope(houses.geometry.to_numpy()), CLEARANCE + RADIUS, **SQUARE
    )
    barred = gpd.GeoDataFrame({"block": houses["block"]}, geometry=plots).dissolve("block")
    rows = barred.index.to_numpy()
    room = shapely.buffer(blocks[rows], 2 - RADIUS, **SQUARE)
    centres = shapely.difference(room, barred.geometry.to_numpy())
    some = ~shapely.is_empty(centres)
    ground = shapely.intersection(
        shapely.buffer(centres[some], RADIUS, **SQUARE), blocks[rows[some]]
    )
    fields, of = shapely.get_parts(ground, return_index=True)
    fields = gpd.GeoDataFrame({"block": rows[some][of]}, geometry=fields)
    fields = fields[fields.area >= MIN_OPEN]
    taken = fields.dissolve("block")
    built = blocks.copy()
    built[taken.index] = shapely.difference(blocks[taken.index], taken.geometry.to_numpy())
    parts = shapely.get_parts([*built, *fields.geometry])
    return parts[shapely.area(parts) >= 100]


def measured_blocks(path, date):
    area, river = read(path, "study_area", date)[0], read(path, "river", date)[0]
    lines = [*read(path, "roads", date), *read(path, "railway", date), river.boundary]
    streets = enclosures(lines, area)
    footprints = np.append(read(path, "buildings", date), read(path, "farms", date))
    houses = joined_buildings(footprints, streets)
    blocks = gpd.GeoDataFrame(geometry=cut_at_edge(streets, houses))
    spots = shapely.STRtree(houses.representative_point())
    block, inside = spots.query(blocks.geometry.to_numpy(), "contains")
    houses = houses.iloc[inside].assign(block=block)
    for frame in blocks, houses:
        frame["area"] = frame.area
        frame["elongation"], frame["convexity"] = momepy.elongation(frame), momepy.convexity(frame)
    houses["weighted"] = houses["elongation"] * houses["area"]
    houses["large"] = houses["area"] > houses["area"].mean()
    columns = {name: houses[name].to_numpy() for name in ("area", "elongation", "convexity")}
    columns["depth"] = 2 * columns["area"] / houses.length.to_numpy()
    kind = kind_chances(columns | {"height": columns["area"] * np.nan}).argmax(axis=1)
    houses["main"] = houses["area"] * (houses["area"] >= 50)
    shares = {"house": kind == 0, "flats": kind == 1, "activity": kind == 2}
    shares["adjoining"] = (houses["area"] >= 500) & (kind != 2)
    houses = houses.assign(**{name: houses["main"] * flags for name, flags in shares.items()})
    by_block = pd.DataFrame(houses.drop(columns="geometry")).groupby("block")
    sizes, spread = by_block["area"], by_block.std(ddof=0)
    shapely.prepare(river)
    blocks = blocks.assign(
        buildings=sizes.count(),
        density=sizes.sum() / blocks["area"],
        size_mean=sizes.mean(),
        size_sd=spread["area"],
        size_min=sizes.min(),
        size_max=sizes.max(),
        size_median=sizes.quantile(0.5, "higher"),
        elongation_mean=by_block["weighted"].sum() / sizes.sum(),
        elongation_sd=spread["elongation"],
        convexity_mean=by_block["convexity"].mean(),
        convexity_sd=spread["convexity"],
        large_share=by_block["large"].mean(),
        water=shapely.contains(river, blocks.representative_point()) * 1.0,
        roundabout=((4 * np.pi * blocks.area > 0.9 * blocks.length**2) & (blocks.area < 8000))
        * 1.0,
        width=50.0,
        built_up=(by_block["main"].sum() > 0) * 1.0,
        **{f"{name}_share": by_block[name].sum() / by_block["main"].sum() for name in shares},
    ).fillna({"buildings": 0, "density": 0, "built_up": 0})
    blocks["bare"] = 1 - blocks["built_up"]
    empty = blocks["buildings"] == 0
    blocks.loc[empty, "width"] = np.where(blocks[empty].buffer(-12.5, 4).is_empty, 0, 50)
    return blocks


def wide_overlaps(one, other):
    """Overlay two dates without the slivers. This is quicker than geopandas.overlay."""
    first, second = shapely.STRtree(other.geometry).query(one.geometry)
    left, right = one.geometry.to_numpy()[first], other.geometry.to_numpy()[second]
    boxes = np.array([shapely.bounds(left), shapely.bounds(right)])
    roomy = (boxes[..., 2:].min(0) - boxes[..., :2].max(0)).min(1) >= TOLERANCE
    first, second = first[roomy], second[roomy]
    shared = shapely.intersection(left[roomy], right[roomy])
    wide = np.flatnonzero(shapely.area(shared) >= np.pi * (TOLERANCE / 2) ** 2)
    wide = wide[~shapely.is_empty(shapely.buffer(shared[wide], -TOLERANCE / 2, quad_segs=4))]
    sides = (one, first[wide]), (other, second[wide])
    rows = [frame.drop(columns="geometry").iloc[at].reset_index(drop=True) for frame, at in sides]
    return gpd.GeoDataFrame(pd.concat(rows, axis=1), geometry=shared[wide])


def paths_through(frames):
    pieces = frames[0]
    for frame in frames[1:]:
        pieces = wide_overlaps(pieces, frame)
    return pieces


def run_study(path, dates, model, dissimilarity, output, clock):
    """Give each date's blocks, and the hectares of each sequence.

    `clock` is a context that stops the clock, for TanaT to compile and to be handed its input.
    """
    with ThreadPoolExecutor(thread_count()) as pool:
        blocks = list(pool.map(lambda date: measured_blocks(path, date), dates))
        for frame in blocks:
            frame["class"] = model.predict({name: frame[name].to_numpy() for name in model.fields})
        frames = [
            gpd.GeoDataFrame({d: b.index}, geometry=b.geometry) for d, b in zip(dates, blocks)
        ]
        first_links = wide_overlaps(*frames[:2])
        pieces = pool.submit(paths_through, [first_links, *frames[2:]])
        links = [first_links, *pool.map(wide_overlaps, frames[1:], frames[2:])]
    pieces = pieces.result()
    classes = pd.DataFrame({d: b["class"].to_numpy()[pieces[d]] for d, b in zip(dates, blocks)})
    hectares = (pieces.area / 10_000).groupby([classes[date] for date in dates]).sum()
    with clock():
        distances = tanat_dtw([list(sequence) for sequence in hectares.index], dissimilarity)
    clusters = pd.Series(fcluster(average_linkage(distances()), 8, "maxclust"), hectares.index)
    pieces["cluster"] = clusters[pd.MultiIndex.from_frame(classes)].to_numpy()
    crs = pyogrio.read_info(path, layer="study_area")["crs"]
    tables = {f"blocks_{date}": frame.set_crs(crs) for date, frame in zip(dates, blocks)}
    tables["paths"] = pieces.set_crs(crs)
    tables["links"] = pd.concat(links).drop(columns="geometry")
    for name, table in tables.items():
        pyogrio.write_dataframe(table.rename(columns=str), output, name, use_arrow=True)
    return blocks, hectares.to_dict()
