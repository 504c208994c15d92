"""Charts, each drawn once with Qt for the screen and for the report."""
