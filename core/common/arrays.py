"""Names for the kinds of array that stages hand to one another."""

from types import GenericAlias
from typing import TYPE_CHECKING, TypeVar

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray as NDArray  # noqa: TID251
else:  # numpy 1.20, which QGIS brings to macOS, has none.
    NDArray = GenericAlias(np.ndarray, TypeVar("Scalar"))

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


Extent = tuple[float, float, float, float]
"""West, south, east and north."""
