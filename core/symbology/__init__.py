"""Colours and map symbols, shared by the study file, the map and the report."""
