"""From dated layers to measured blocks."""
