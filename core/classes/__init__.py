"""Nomenclatures, dissimilarities and model evaluation, with no QGIS and no Qt."""
