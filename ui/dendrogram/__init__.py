"""Laying out and painting the tree, for the screen and the report alike."""
