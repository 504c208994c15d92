"""Seeded sequences, dissimilarities and trees for the tests and benchmarks of clustering."""

import numpy as np

from support import naive
from urban_fabric.core.classes.dissimilarity import TABLE_2, Dissimilarity
from urban_fabric.core.clustering import Tree

KINDS = (
    ("C1",),
    ("C9",),
    ("C9", "C3"),
    ("C9", "C8"),
    ("C8", "C9", "C2"),
    ("C3", "C4", "C1"),
)
"""Old centre, fields, suburb, new works, works replaced by an estate, houses growing dense."""


def random_sequences(seed, count, lengths=(6, 6), codes=TABLE_2.codes, stay=0.0):
    """Distinct sequences, in which a class is kept to the next date with the chance `stay`."""
    random, found = np.random.default_rng(seed), {}
    while len(found) < count:
        table = random.integers(len(codes), size=(count, lengths[1]))
        for date in range(1, lengths[1]):
            kept = random.random(count) < stay
            table[kept, date] = table[kept, date - 1]
        ends = random.integers(lengths[0], lengths[1] + 1, count)
        for row, end in zip(table.tolist(), ends):
            found[tuple(codes[index] for index in row[:end])] = None
    return list(found)[:count]


def random_dissimilarity(seed, codes=TABLE_2.codes, decimals=15):
    upper = np.triu(np.random.default_rng(seed).uniform(0.5, 4, (len(codes),) * 2), 1)
    return Dissimilarity.from_table(codes, (upper + upper.T).round(decimals))


def planted_town(seed, count=600, dates=6, noise=0.05, kinds=KINDS):
    """Histories of known kinds that change at random dates, with some labels wrong.

    Gives a sequence and the index of its kind for each path.
    """
    random = np.random.default_rng(seed)
    planted = random.integers(len(kinds), size=count)
    sequences = []
    for kind in planted:
        changes = np.sort(random.choice(np.arange(1, dates), len(kinds[kind]) - 1, replace=False))
        stages = np.searchsorted(changes, np.arange(dates), "right")
        wrong = random.random(dates) < noise
        others = random.choice(TABLE_2.codes, dates).tolist()
        sequences.append(
            tuple(others[d] if wrong[d] else kinds[kind][stages[d]] for d in range(dates))
        )
    return sequences, planted


def chain_tree(count):
    """The deepest tree there is: each merge adds one leaf."""
    merges = [(step + 1, count + step - 1 if step else 0) for step in range(count - 1)]
    linkage = [(*sorted(pair), step + 1.0, step + 2) for step, pair in enumerate(merges)]
    leaves = tuple((f"C{leaf}",) for leaf in range(count))
    return Tree(leaves, linkage, np.arange(count), np.ones(count))


def marked_pairs(seed, count, hidden, codes=TABLE_2.codes):
    """Pairs of histories, marked alike where a hidden dissimilarity puts them below the median."""
    sequences = random_sequences(seed, 2 * count, codes=codes, stay=0.8)
    np.random.default_rng(seed).shuffle(sequences)
    pairs = list(zip(sequences[::2], sequences[1::2]))
    distances = [naive.sdtw(a, b, hidden) for a, b in pairs]
    return [(a, b, d < np.median(distances)) for (a, b), d in zip(pairs, distances)]
