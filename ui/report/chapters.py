"""The chapters that a planner may leave out, by the names that studies save."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from ...core.common.i18n import tr, tr_noop
from .content import Element, Heading
from .facts import Facts
from .sections.additions import write_episodes, write_reused
from .sections.amounts import write_amounts
from .sections.clusters import write_clusters
from .sections.method import write_method
from .sections.overview import write_tree

BRIEF = {"map": tr_noop("Map of where and when"), "kinds": tr_noop("The kinds of change")}
ANNEX: dict[str, tuple[str, Callable[[Facts], Iterator[Element]]]] = {
    "tree": (tr_noop("The tree of histories"), write_tree),
    "clusters": (tr_noop("Cluster by cluster"), write_clusters),
    "amounts": (tr_noop("How much, when and where"), write_amounts),
    "episodes": (tr_noop("Neighbours that change together"), write_episodes),
    "reused": (tr_noop("Read with another study’s clusters"), write_reused),
    "method": (tr_noop("Method and data"), write_method),
}
"""In order. Each begins with its heading, or yields nothing if the study has nothing for it."""


def annex(facts: Facts) -> Iterator[Element]:
    wanted = (write for name, (_, write) in ANNEX.items() if name not in facts.study.report.omitted)
    chapters = filter(None, (list(write(facts)) for write in wanted))
    for number, (heading, *rest) in enumerate(chapters, 1):
        if isinstance(heading, Heading):
            title = tr("Annex {number}. {title}", number=number, title=heading.text)
            heading = replace(heading, text=title, new_page=number == 1)
        yield from (heading, *rest)
