"""Distances, linkage, tree, pruning and quality, with no QGIS and no Qt."""

from .api import (
    cluster_sequences,
    cluster_series,
    distance_matrix,
    numba_would_help,
    series_distance_matrix,
)
from .comparison import Comparison, Numeric, Symbolic
from .tree import Tree, build_tree

__all__ = [
    "Comparison",
    "Numeric",
    "Symbolic",
    "Tree",
    "build_tree",
    "cluster_sequences",
    "cluster_series",
    "distance_matrix",
    "numba_would_help",
    "series_distance_matrix",
]
