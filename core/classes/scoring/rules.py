"""Rule sets. A rule fires where its predicate, and those of the rules around it, are true."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...common.arrays import Flags, Ints
from .element import Element
from .grammar import RULES
from .predicates import TRUE, Predicate, predicate_of
from .scope import Rows, Scope
from .scores import Outcome, Scorer, Scores, classifies, from_outcomes, from_shares, normalised


@dataclass(frozen=True)
class _Rule:
    predicate: Predicate
    outcome: Outcome | None
    """None for a `CompoundRule`, which only holds others."""
    weight: float
    inner: tuple[_Rule, ...]


def compile_rules(model: Element, scope: Scope) -> Scorer:
    """Compile a `RuleSetModel`, under the first selection method that it lists."""
    rule_set, is_class = model.one("RuleSet"), classifies(model)
    methods = rule_set.all("RuleSelectionMethod")
    if not methods:
        raise rule_set.damaged("RuleSelectionMethod")
    criteria = ("firstHit", "weightedMax", *(["weightedSum"] if is_class else []))
    criterion = methods[0].choice("criterion", criteria)
    rules = _compile(rule_set, scope, is_class)
    default = Outcome(rule_set, scope.document, is_class, "defaultScore")
    has_default = "defaultScore" in rule_set.attributes

    def by_best_rule(rows: Rows) -> Scores:
        outcomes = [default]
        chosen, best = np.full(rows.count, 0 if has_default else -1), np.full(rows.count, -np.inf)
        waiting = np.ones(rows.count, dtype=bool)
        for outcome, weight, at in _firings(rules, rows, np.arange(rows.count), waiting):
            waiting[at] = criterion != "firstHit"
            rank = weight if criterion == "weightedMax" else 0
            won = at[best[at] < rank]
            chosen[won], best[won] = len(outcomes), rank
            outcomes.append(outcome)
        return from_outcomes(outcomes, chosen, len(scope.document.classes))

    def by_sum(rows: Rows) -> Scores:
        sums = np.zeros((rows.count, len(scope.document.classes)))
        for outcome, weight, at in _firings(
            rules, rows, np.arange(rows.count), np.ones(rows.count, dtype=bool)
        ):
            sums[at, int(outcome.value)] += weight
        if has_default:
            sums[~sums.any(axis=1), int(default.value)] = 1
        return from_shares(normalised(sums))

    return by_sum if criterion == "weightedSum" else by_best_rule


def _compile(holder: Element, scope: Scope, is_class: bool) -> tuple[_Rule, ...]:
    rules = []
    for rule in holder.all(*RULES):
        is_simple = rule.tag == "SimpleRule"
        if is_simple and "score" not in rule.attributes:
            raise rule.damaged("score")
        outcome = Outcome(rule, scope.document, is_class) if is_simple else None
        inner = _compile(rule, scope, is_class)
        rules.append(_Rule(predicate_of(rule, scope), outcome, rule.number("weight", 1), inner))
    return tuple(rules)


def _firings(
    rules: tuple[_Rule, ...], rows: Rows, at: Ints, waiting: Flags
) -> Iterator[tuple[Outcome, float, Ints]]:
    for rule in rules:
        rows.progress.check()
        at = at[waiting[at]]
        fired = at[rule.predicate(rows, at) == TRUE]
        if rule.outcome:
            yield rule.outcome, rule.weight, fired
        yield from _firings(rule.inner, rows, fired, waiting)
