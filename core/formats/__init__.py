"""PMML, CSV and XLSX in and out."""
