"""Decision trees. Rows flow down in sets, with a stack of our own, so depth costs nothing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...common.arrays import Flags, Floats, Ints
from .element import Element
from .predicates import FALSE, TRUE, UNKNOWN, Predicate, predicate_of
from .scope import Rows, Scope
from .scores import Outcome, Scorer, Scores, classifies, from_outcomes, from_shares, normalised

_FORKING = ("weightedConfidence", "aggregateNodes")
_STRATEGIES = ("none", "lastPrediction", "nullPrediction", "defaultChild", *_FORKING)
_IF_NO_CHILD = ("returnNullPrediction", "returnLastPrediction")


@dataclass(eq=False)
class _Node:
    predicate: Predicate
    outcome: Outcome
    records: float
    default_child: str | None
    children: range


@dataclass(frozen=True)
class _Flow:
    """Rows at a node. A row that went down several branches has a weight below 1 in each."""

    node: int
    at: Ints
    weights: Floats | None = None


@dataclass(frozen=True)
class _Tree:
    nodes: list[_Node]
    strategy: str
    keeps_last: bool

    def ends(self, rows: Rows) -> Iterator[_Flow]:
        """Yield the nodes at which rows come to rest."""
        everyone = np.arange(rows.count)
        start = everyone[self.nodes[0].predicate(rows, everyone) == TRUE]
        forks = self.strategy in _FORKING
        stack = [_Flow(0, start, np.ones(len(start)) if forks else None)]
        while stack:
            rows.progress.check()
            flow = stack.pop()
            if not self.nodes[flow.node].children:
                yield flow
                continue
            for part in self._fork(rows, flow) if forks else self._split(rows, flow):
                if len(part.at) and part.node == flow.node:
                    yield part
                elif len(part.at):
                    stack.append(part)

    def _split(self, rows: Rows, flow: _Flow) -> Iterator[_Flow]:
        """Send each row to its first true child, or keep it here, or drop it."""
        node, waiting = self.nodes[flow.node], flow.at
        for child in node.children:
            truth = self.nodes[child].predicate(rows, waiting)
            yield _Flow(child, waiting[truth == TRUE])
            if self.strategy == "lastPrediction":
                yield _Flow(flow.node, waiting[truth == UNKNOWN])
            elif self.strategy == "defaultChild" and UNKNOWN in truth:
                yield from self._by_default(node, waiting[truth == UNKNOWN])
            waiting = waiting[truth != TRUE if self.strategy == "none" else truth == FALSE]
            if not len(waiting):
                return
        if self.keeps_last:
            yield _Flow(flow.node, waiting)

    def _by_default(self, node: _Node, at: Ints) -> list[_Flow]:
        named = (c for c in node.children if self.nodes[c].outcome.identifier == node.default_child)
        return [_Flow(child, at) for child in named][:1]

    def _fork(self, rows: Rows, flow: _Flow) -> Iterator[_Flow]:
        """Send a row that meets an unknown predicate to every child that is not false."""
        settled = np.zeros(len(flow.at), dtype=bool)
        forked, total = settled.copy(), np.zeros(len(flow.at))
        weights = np.ones(len(flow.at)) if flow.weights is None else flow.weights
        taken = {}
        for child in self.nodes[flow.node].children:
            rows.progress.check()
            truth = np.full(len(flow.at), FALSE)
            truth[~settled] = self.nodes[child].predicate(rows, flow.at[~settled])
            taken[child] = np.flatnonzero((truth != FALSE) & ~settled)
            total[taken[child]] += self.nodes[child].records
            forked |= (truth == UNKNOWN) & ~settled
            settled |= (truth == TRUE) & ~forked
        for child, places in taken.items():
            share = np.where(forked[places], self.nodes[child].records / total[places], 1)
            yield _Flow(child, flow.at[places], weights[places] * share)
        if self.keeps_last:
            left = ~settled & ~forked
            yield _Flow(flow.node, flow.at[left], weights[left])


def compile_tree(model: Element, scope: Scope) -> Scorer:
    """Compile a `TreeModel`."""
    is_class = classifies(model)
    strategy = model.choice("missingValueStrategy", _STRATEGIES, "none")
    if strategy in _FORKING and not is_class:
        raise model.unsupported(f'functionName="regression" missingValueStrategy="{strategy}"')
    if_no_child = model.choice("noTrueChildStrategy", _IF_NO_CHILD, "returnNullPrediction")
    nodes = _flatten(model.one("Node"), scope, is_class)
    tree = _Tree(nodes, strategy, if_no_child == "returnLastPrediction")

    def score(rows: Rows) -> Scores:
        classes = len(scope.document.classes)
        outcomes: list[Outcome] = []
        chosen, arrivals = np.full(rows.count, -1), np.zeros(rows.count, dtype=int)
        sums = np.zeros((rows.count, classes if strategy in _FORKING else 0))
        for flow in tree.ends(rows):
            chosen[flow.at] = len(outcomes)
            outcomes.append(nodes[flow.node].outcome)
            if flow.weights is not None:
                arrivals[flow.at] += 1
                if strategy == "aggregateNodes":
                    sums[flow.at] += outcomes[-1].spread(classes)
                else:
                    sums[flow.at] += np.outer(flow.weights, outcomes[-1].spread(classes, True))
        scores = from_outcomes(outcomes, chosen, classes)
        return _blended(scores, arrivals > 1, sums) if arrivals.max() > 1 else scores

    return score


def _blended(scores: Scores, forked: Flags, sums: Floats) -> Scores:
    shares = np.where(forked[:, None], normalised(sums), scores.shares())
    values = np.where(forked, from_shares(shares).values, scores.values)
    return replace(scores, values=values, shares=lambda: shares)


def _flatten(root: Element, scope: Scope, is_class: bool) -> list[_Node]:
    elements, nodes = [root], []
    for element in elements:
        children = element.all("Node")
        nodes.append(
            _Node(
                predicate_of(element, scope),
                Outcome(element, scope.document, is_class),
                element.number("recordCount", 1),
                element.get("defaultChild"),
                range(len(elements), len(elements) + len(children)),
            )
        )
        elements.extend(children)
    return nodes
