"""What decides how a block is drawn: the leaves that share its ground, and its class.

Blocks that are alike in these have one number, which map styles list. A new cut then rewrites no
block.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, vstack

from ..blocks.result import Blocks
from ..common.arrays import Floats, Ints
from ..common.ragged import offsets, owners
from ..evolution.result import Evolution, Histories

NO_CLASS, UNDATED = -1, -2
_STEPS = 20
"""Shares that round alike to one part in this many are one look."""


@dataclass(frozen=True, eq=False)
class BlockLooks:
    """Distinct looks, a row each. Look 0 is that of no block."""

    leaves: csr_matrix
    """Looks by leaves: whether a path of the leaf goes through the block."""
    shares: csr_matrix
    """Looks by leaves: the share of the block's ground. The rest is left out of the tree."""
    left_out: Floats
    backdrop: Ints
    """The class of what is left out, as an index in the encoded codes, `NO_CLASS` or `UNDATED`."""
    of_block: tuple[Ints, ...]
    """Per survey, each row's look."""


def block_looks(
    blocks: Blocks, evolution: Evolution, histories: Histories, classes: Ints, leaf_of: Ints
) -> BlockLooks:
    """Find them, given each history's class at each date and its leaf, or -1 if left out."""
    count, sizes = leaf_of.max() + 1, [len(survey.blocks) for survey in blocks.surveys]
    starts, columns = offsets(sizes) + 1, leaf_of % (count + 1)
    to_leaves = csr_matrix(
        (np.ones(len(columns)), (np.arange(len(columns)), columns)), (len(columns), count + 1)
    )
    nothing = csr_matrix((1, len(columns)), dtype=bool)
    through = csr_matrix(vstack([nothing, *histories.of_block], format="csr") @ to_leaves > 0)
    path, survey = np.nonzero(evolution.paths >= 0)
    rows, history = starts[survey] + evolution.paths[path, survey], histories.of_path[path]
    # A path with no ground counts for a trace, which decides only where no path has any.
    ground = csr_matrix((evolution.hectares[path] + 1e-9, (rows, columns[history])), through.shape)
    row = owners(np.diff(ground.indptr))
    ground.data /= np.bincount(row, ground.data, through.shape[0])[row]
    backdrop = np.full(through.shape[0], NO_CLASS)
    backdrop[rows] = classes[history, survey]
    if blocks.land_take:
        backdrop[1:][np.concatenate([s.measures["undated"] for s in blocks.surveys]) > 0] = UNDATED

    # Sums of random 64-bit marks tell looks apart much faster than comparing them.
    marks = np.random.default_rng(0).integers(1, 2**64, (2, count + 2), np.uint64)
    steps = csr_matrix(
        ((_STEPS * ground.data).round().astype(np.uint64), ground.indices, ground.indptr),
        ground.shape,
    )
    keys = through.astype(np.uint64) @ marks[0, :-1] + steps @ marks[1, :-1]
    keys += (backdrop - UNDATED).astype(np.uint64) * marks[0, -1]
    _, firsts, look = np.unique(keys[1:], return_index=True, return_inverse=True)
    rank = np.argsort(np.argsort(firsts)).astype(np.int64) + 1
    firsts = np.append(0, np.sort(firsts) + 1)
    return BlockLooks(
        through[firsts][:, :count],
        ground[firsts][:, :count],
        ground[firsts][:, count].toarray().ravel(),
        backdrop[firsts],
        tuple(np.split(rank[look], starts[1:-1] - 1)),
    )
