"""What is computed. Nothing here knows of widgets, the interface or the project."""
