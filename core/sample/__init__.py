"""A synthetic town at six dates, for trying the plugin, for tests and for benchmarks."""

from .files import town_layers, write_town
from .story import DATES
from .town import Town, TownLayer, sample_town

__all__ = ["DATES", "Town", "TownLayer", "sample_town", "town_layers", "write_town"]
