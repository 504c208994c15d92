"""What each history counts for: paths, which may be astronomically many, or hectares."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Floats, Ints
from ..common.errors import StudyError
from ..common.i18n import number, tr

_HEAVIEST = 1e300


def checked_weights(weights: ArrayLike | None, count: int) -> Floats:
    """Give a positive number for each of `count` items; 1 each by default."""
    remedy = tr("Give each history one weight above zero.")
    try:
        values = np.ones(count) if weights is None else np.array(weights, float)
    except (ValueError, TypeError, OverflowError) as error:
        raise StudyError(tr("The weights are not all usable numbers."), remedy) from error
    if values.shape != (count,):
        cause = tr(
            "There are {count} histories but {weights} weights.",
            count=number(count),
            weights=number(values.size),
        )
        raise StudyError(cause, remedy)
    wrong = np.flatnonzero(~((values > 0) & (values < _HEAVIEST)))
    if len(wrong):
        cause = tr(
            "History number {number} has the weight {value}.",
            number=number(wrong[0] + 1),
            value=f"{values[wrong[0]]:g}",
        )
        raise StudyError(cause, remedy)
    return values


def sum_by(groups: Ints, weights: Floats) -> Floats:
    """Add the weights of each group from the lightest up, so that their order changes no bit."""
    order = np.argsort(weights)
    return np.asarray(np.bincount(groups[order], weights[order]), float)


def path_weight(weights: Floats) -> float:
    """Give what one path weighs: 1 among counts, and nothing among areas, which divide at will."""
    return float((weights == np.rint(weights)).all())
