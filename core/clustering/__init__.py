"""Distances, linkage, tree, pruning and quality, with no QGIS and no Qt."""
