"""How a study's layers are told from the user's own in a QGIS project."""

STUDY_PROPERTY = "urban_fabric/study"
