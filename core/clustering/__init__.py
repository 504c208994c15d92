"""Distances, linkage, tree, pruning and quality, with no QGIS and no Qt."""

from .api import cluster_sequences, distance_matrix
from .comparison import Comparison, Symbolic
from .tree import Tree, build_tree

__all__ = [
    "Comparison",
    "Symbolic",
    "Tree",
    "build_tree",
    "cluster_sequences",
    "distance_matrix",
]
