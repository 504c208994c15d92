"""Slow, obvious versions of the kernels, which share no code with them."""

import math
from itertools import groupby

import numpy as np


def sdtw(a, b, dissimilarity, timing=0.0, years=()):
    """Equation 2, cell by cell, skipping the slots that hold no class."""
    index = {code: row for row, code in enumerate(dissimilarity.codes)}
    a, b = ([(date, code) for date, code in enumerate(s) if code != "-"] for s in (a, b))
    grid = {(-1, -1): 0.0}
    for i, (date_a, code_a) in enumerate(a):
        for j, (date_b, code_b) in enumerate(b):
            cost = dissimilarity.values[index[code_a]][index[code_b]]
            if timing:
                cost += timing * abs(years[date_a] - years[date_b]) / (years[-1] - years[0])
            before = [(i - 1, j - 1), (i - 1, j), (i, j - 1)]
            grid[i, j] = cost + min(grid.get(cell, math.inf) for cell in before)
    return grid[len(a) - 1, len(b) - 1]


def dtw(u, v, window=None):
    """The root of the cheapest path's cost over its length, taking the shortest among equals."""
    u, v = ([x for x in map(np.atleast_1d, s) if not np.isnan(x).all()] for s in (u, v))
    grid = {(-1, -1): (0.0, 0)}
    for i, x in enumerate(u):
        for j, y in enumerate(v):
            longer = len(v) - len(u)
            if window is None or min(longer, 0) - window <= j - i <= max(longer, 0) + window:
                before = [(i - 1, j - 1), (i - 1, j), (i, j - 1)]
                cost, steps = min(grid.get(cell, (math.inf, 0)) for cell in before)
                grid[i, j] = cost + sum((x - y) * (x - y)), steps + 1
    cost, steps = grid[len(u) - 1, len(v) - 1]
    return math.sqrt(cost) / steps


def matrix(items, distance, *arguments):
    return np.array([[distance(a, b, *arguments) for b in items] for a in items])


def chronology(sequence):
    return tuple(code for code, _ in groupby(code for code in sequence if code != "-"))


def between_clusters(distances, weights, a, b, linkage="average"):
    """Equation 3, or the extreme, between two lists of items."""
    block = distances[np.ix_(a, b)]
    if linkage == "average":
        return np.average(block, weights=np.outer(weights[a], weights[b]))
    return block.min() if linkage == "single" else block.max()


def chain(distances, weights):
    """Average linkage on a full table, with the rule for ties; gives each merge's set of leaves."""
    table, weights = np.array(distances, float), list(weights)
    members = {leaf: {leaf} for leaf in range(len(table))}
    path, merged = [], set()
    while len(members) > 1:
        path = path or [min(members)]
        tip, previous = path[-1], path[-2:-1]
        others = [*previous, *(other for other in sorted(members) if other != tip)]
        nearest = min(others, key=lambda other: table[tip, other])
        if [nearest] != previous:
            path.append(nearest)
            continue
        low, high = sorted((path.pop(), path.pop()))
        heavy, light = sorted((low, high), key=lambda cluster: -weights[cluster])
        share = weights[light] / (weights[low] + weights[high])
        table[low] = table[:, low] = table[heavy] + share * (table[light] - table[heavy])
        weights[low] += weights[high]
        members[low] |= members.pop(high)
        merged.add(frozenset(members[low]))
    return merged


def hamming(a, b):
    return sum(x != y for x, y in zip(a, b))


def optimal_matching(a, b, dissimilarity, indel):
    """Edit distance with the dissimilarity as its substitution costs."""
    index = {code: row for row, code in enumerate(dissimilarity.codes)}
    above = [j * indel for j in range(len(b) + 1)]
    for i, x in enumerate(a, 1):
        here = [i * indel]
        for j, y in enumerate(b):
            swap = above[j] + dissimilarity.values[index[x]][index[y]]
            here.append(min(swap, above[j + 1] + indel, here[j] + indel))
        above = here
    return above[-1]
