"""Figures and the PDF report, on QGIS's print layouts."""
