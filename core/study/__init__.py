"""The settings, the pipeline and the GeoPackage."""
