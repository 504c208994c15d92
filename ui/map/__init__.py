"""The study's layers on QGIS's map."""
