"""The flow of each history, which names, colours and the suggested typology all rest on."""

from __future__ import annotations

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ..classes.flows import Flow, capitalised, flow_of
from ..classes.nomenclature import Nomenclature
from ..common.arrays import Flags, Floats, Ints
from ..common.i18n import language, tr
from ..common.palette import pale
from .clustering import Clustering

_known: WeakKeyDictionary[Clustering, dict[str, Flows]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Flows:
    """Distinct flows. Ground that keeps its class has one too, in a pale colour."""

    flows: tuple[Flow, ...]
    unchanged: Flags
    of_history: Ints

    def shares(self, histories: Ints, weights: Floats) -> Floats:
        """Give each flow's share of some histories."""
        return np.bincount(self.of_history[histories], weights, len(self.flows)) / weights.sum()


def flows_of(clustering: Clustering, nomenclature: Nomenclature) -> Flows:
    """Find them once for each language. The histories must have classes."""
    known = _known.setdefault(clustering, {})
    if language() not in known:
        known[language()] = _list_flows(clustering, nomenclature)
    return known[language()]


def weights_under(clustering: Clustering, histories: Ints) -> Floats:
    """Weigh histories half as the tree does and half by ground, which are alike by default.

    Alone, paths would let a crowd of traffic islands speak for a cluster.
    """
    own = clustering.tree.weights[np.searchsorted(clustering.members, histories)]
    ground = clustering.histories.hectares[histories]
    return np.asarray(own / own.sum() + ground / (ground.sum() or 1))


def _list_flows(clustering: Clustering, nomenclature: Nomenclature) -> Flows:
    encoded = clustering.encoded
    classes, rows, size = encoded.classes, np.arange(len(encoded.classes)), len(encoded.codes)
    first = classes[rows, (classes >= 0).argmax(axis=1)].clip(0)
    last = classes[rows, -1 - (classes[:, ::-1] >= 0).argmax(axis=1)].clip(0)
    keys, of_history = np.unique((first * size + last) * 2 + encoded.changed, return_inverse=True)
    numbers: dict[tuple[Flow, bool], int] = {}
    of_key = []
    for key in keys.tolist():
        before, after = (encoded.codes[index] for index in divmod(key // 2, size))
        if key % 2:
            flow = flow_of(nomenclature, before, after)
        else:
            land = nomenclature.classes[before]
            flow = Flow(unchanged_name(land.short_name), pale(land.colour))
        of_key.append(numbers.setdefault((flow, not key % 2), len(numbers)))
    flows, unchanged = zip(*numbers)
    return Flows(flows, np.array(unchanged), np.array(of_key, np.int64)[of_history])


def unchanged_name(classes: str) -> str:
    return capitalised(tr("{classes}, unchanged", classes=classes))
