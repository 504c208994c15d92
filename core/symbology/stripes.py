"""Blocks by cluster: filled where in one, and striped by their shares where in several.

A colour covers only about as much map as its cluster has ground.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix

from ..common.arrays import Ints
from ..common.i18n import tr
from ..common.palette import LEFT_OUT, UNDATED, pale
from ..common.ragged import owners, sums
from ..study import block_looks
from ..study.history_flows import unchanged_name
from ..study.study import Study
from ..study.wording import left_out_name
from .swatches import Swatch, Symbology, paint_rows

MIN_SHARE = 0.1
"""A cluster with less of a block does not stripe it, and shows on its own ground there."""
_PARTS = 10
_BLANK = "#ffffff"


def paint_groups(
    study: Study, group_of: Ints, plain: Sequence[Swatch], key: str, with_backdrop: bool
) -> Symbology:
    """Paint the groups that leaves are in, or -1 for none. `key` explains stripes in the legend."""
    looks, count = study.clustering.looks, len(plain)
    shares = _shares(study, group_of, count)
    row = owners(np.diff(shares.indptr))
    is_equal = study.settings.equal_stripes
    small = (shares.data < MIN_SHARE - 1e-9) & (not is_equal)
    widths = np.where(small, 0, 1 if is_equal else (_PARTS * shares.data).round()).astype(np.uint64)
    shown = csr_matrix((widths, shares.indices, shares.indptr), shares.shape)
    if is_equal:
        rest = (looks.left_out > 0).astype(np.int64)
    else:
        rest = (_PARTS * (1 - sums(row, shares.data, len(looks.backdrop)))).round().astype(np.int64)
    rest[shown @ np.ones(count, np.uint64) == 0] = _PARTS
    backdrops = backdrop_swatches(study) if with_backdrop else {}
    has_backdrop = (looks.left_out > 0) | (np.diff(shares.indptr) > 0)
    under = np.where(
        (rest > 0) & has_backdrop & with_backdrop, looks.backdrop - block_looks.UNDATED, -1
    )

    marks = np.random.default_rng(0).integers(1, 2**64, count + 2, np.uint64)
    keys = (
        shown @ marks[2:]
        + rest.astype(np.uint64) * marks[0]
        + (under + 1).astype(np.uint64) * marks[1]
    )
    _, firsts, distinct = np.unique(keys, return_index=True, return_inverse=True)
    unchanged = np.unique(looks.backdrop[looks.left_out > 0]).tolist()
    swatches = [*plain, *(replace(s, in_legend=code in unchanged) for code, s in backdrops.items())]
    numbers = {swatch.colours: at for at, swatch in reversed(list(enumerate(swatches)))}
    of_distinct, solid = [], len(swatches)
    for look in firsts.tolist():
        own = slice(*shares.indptr[look : look + 2])
        parts = sorted(
            (g, w) for g, w in zip(shares.indices[own].tolist(), widths[own].tolist()) if w
        )
        backdrop = backdrops.get(under[look] + block_looks.UNDATED)
        if len(parts) == 1 and not rest[look]:
            of_distinct.append(parts[0][0])
            continue
        if backdrop and not parts:
            of_distinct.append(count + list(backdrops).index(looks.backdrop[look]))
            continue
        colours = tuple(plain[group].colours[0] for group, width in parts for _ in range(width))
        colours += (backdrop.colours if backdrop else (_BLANK,)) * int(rest[look]) if parts else ()
        if colours not in numbers:
            numbers[colours] = len(swatches)
            swatches.append(Swatch(" + ".join(plain[g].label for g, _ in parts), colours, False))
        of_distinct.append(numbers[colours])
    of_look = np.array(of_distinct, np.int64)[distinct]
    striped = [at for at in range(solid, len(swatches)) if swatches[at].colours]
    if striped:
        commonest = max(striped, key=np.bincount(of_look, minlength=len(swatches)).__getitem__)
        swatches.append(Swatch(key, tuple(dict.fromkeys(swatches[commonest].colours))[:3]))
    symbology = _paint_looks(study, swatches, of_look)
    if small.any():
        tiny = csr_matrix((small, shares.indices, shares.indptr), shares.shape)
        return replace(symbology, overlays={"pieces": _own_ground(study, group_of, plain, tiny)})
    return symbology


def paint_backdrop(study: Study) -> Symbology:
    """Fill each block with the pale colour of its class, for something else to be drawn on."""
    backdrops, looks = backdrop_swatches(study), study.clustering.looks
    swatches = [replace(swatch, in_legend=False) for swatch in backdrops.values()]
    return _paint_looks(study, swatches, np.searchsorted(list(backdrops), looks.backdrop))


def backdrop_swatches(study: Study) -> dict[int, Swatch]:
    """Give the look of ground that is in no cluster, for each value of `BlockLooks.backdrop`."""
    swatches = {
        block_looks.UNDATED: Swatch(tr("Built at an unknown date"), (UNDATED,)),
        block_looks.NO_CLASS: Swatch(left_out_name(study), (LEFT_OUT,)),
    }
    is_still = not study.clustering.encoded.changed[study.clustering.leaf_of_history < 0].any()
    for index, code in enumerate(study.clustering.encoded.codes):
        land = study.nomenclature.classes[code]
        label = unchanged_name(land.short_name) if is_still else land.name
        swatches[index] = Swatch(label, (pale(land.colour),))
    return swatches


def _shares(study: Study, group_of: Ints, count: int) -> csr_matrix:
    looks, leaves = study.clustering.looks, np.flatnonzero(group_of >= 0)
    groups = csr_matrix((np.ones(len(leaves)), (leaves, group_of[leaves])), (len(group_of), count))
    return csr_matrix((looks.leaves if study.settings.equal_stripes else looks.shares) @ groups)


def _paint_looks(study: Study, swatches: Sequence[Swatch], of_look: Ints) -> Symbology:
    """List looks, which are few, unless the file numbers its blocks otherwise, as format 1 does."""
    of_block, sets = study.clustering.looks.of_block, study.clustering.set_of_block
    if sets is not of_block and not all(map(np.array_equal, sets, of_block)):
        return paint_rows(study, swatches, [of_look[own] for own in of_block])
    present = tuple(np.flatnonzero(np.bincount(own)) for own in of_block)
    return Symbology("leaf_set", tuple(swatches), present, tuple(of_look[own] for own in present))


def _own_ground(
    study: Study, group_of: Ints, plain: Sequence[Swatch], small: csr_matrix
) -> Symbology:
    """Paint the pieces whose group is too small in their block to stripe it."""
    clustering, evolution = study.clustering, study.evolution
    group = np.append(group_of, -1)[clustering.leaf_of_history[study.histories.of_path]]
    paths = np.flatnonzero((group >= 0) & (evolution.hectares > 0))
    looks, groups = small.nonzero()
    wanted = looks.astype(np.int64) * len(plain) + groups
    drawn = []
    for rows, of_block in zip(evolution.paths[paths].T, clustering.looks.of_block):
        drawn.append(
            paths[np.isin(np.append(of_block, 0)[rows] * len(plain) + group[paths], wanted)]
        )
    swatches = tuple(replace(swatch, in_legend=False) for swatch in plain)
    return Symbology(
        "fid", swatches, tuple(own + 1 for own in drawn), tuple(group[own] for own in drawn)
    )
