"""Names for the kinds of array that stages hand to one another."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


Extent = tuple[float, float, float, float]
"""West, south, east and north."""
