"""Another study's named clusters, and where this study's histories fall among them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.i18n import language, tr
from .settings import TreeSettings

UNLIKE_COLOUR = "#252525"


@dataclass(frozen=True)
class KnownCluster:
    """A cluster as the other study has it."""

    code: str
    names: Mapping[str, str]
    """By language, since a report may be in another one than the interface."""
    colour: str
    paths: float
    hectares: float


@dataclass(frozen=True, eq=False)
class Reference:
    """All that is needed of the other study, so that its file may move or go."""

    name: str
    dates: tuple[int, ...]
    settings: TreeSettings
    """With its dissimilarity spelt out."""
    clusters: tuple[KnownCluster, ...]
    items: np.ndarray
    """Its tree's histories: class codes by date, or measures by date."""
    weights: Floats
    cluster_of_item: Ints


@dataclass(frozen=True, eq=False)
class Reuse:
    """This study's histories in the other's clusters."""

    reference: Reference
    of_history: Ints
    """An index in the reference's clusters; one more if unlike them all; -1 if left out."""

    @property
    def labels(self) -> list[tuple[str, str, str]]:
        """The code, name and colour of each value of `of_history` from 0."""
        known = [(c.code, c.names[language()], c.colour) for c in self.reference.clusters]
        return [*known, ("?", tr("Unlike any known history"), UNLIKE_COLOUR)]
