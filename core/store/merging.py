"""Three-way merge of the work of two programs that have one study open."""

from __future__ import annotations

import json
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from ..common.errors import StudyError
from ..common.i18n import tr
from ..study.settings import Settings
from ..study.study import Study
from ..study.typology import Edit, Typology
from .database import Database, get
from .reading import read_corrections, read_typology
from .writing import fingerprint

T = TypeVar("T")


class Overtaken(StudyError):  # noqa: N818
    """The file has changed in a way that a change of ours would undo."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            tr("“{file}” was changed elsewhere, so your last change is not saved.", file=path.name),
            tr("Make it again on the study as it now is."),
        )


def holds(database: Database, study: Study) -> bool:
    """Tell whether the file holds this study, with no more and no less of the planner's work."""
    return _has_tree(database, study) and _work(read_typology(database)) == _work(study.typology)


def merged(database: Database, study: Study, saved: Study, path: Path) -> Study:
    """Add to `study` the names, colours and cut that the file has gained since it held `saved`."""
    if holds(database, saved):
        return study
    if study.clustering is not saved.clustering or not _has_tree(database, saved):
        raise Overtaken(path)

    def pick(base: T, mine: T, theirs: T) -> T:
        if base != mine != theirs != base:
            raise Overtaken(path)
        return theirs if mine == base else mine

    versions = _, mine, theirs = saved.typology, study.typology, read_typology(database)
    pruning, groups, others = pick(*((t.pruning, t.groups, t.others) for t in versions))
    edits = {
        node: Edit(*map(pick, *(astuple(t.edits.get(node, Edit())) for t in versions)))
        for node in {*mine.edits, *theirs.edits}
    }
    return study.read_as(
        replace(
            mine,
            pruning=pruning,
            groups=groups,
            others=others,
            edits={node: edit for node, edit in edits.items() if edit != Edit()},
            colours={**theirs.colours, **mine.colours},
            stability={**theirs.stability, **mine.stability},
        )
    )


def _has_tree(database: Database, study: Study) -> bool:
    """Tell whether the file holds the study's tree, and all that this was built from."""
    stock, settings = study.blocks.stock, Settings.from_dict(get(database, "settings"))
    return (
        get(database, "fingerprint") == fingerprint(study)
        and _as_saved(settings) == _as_saved(study.settings)
        and read_corrections(database) == study.classes.corrections
        and (not stock or np.array_equal(stock.corrected, get(database, "stock_corrected")))
    )


def _as_saved(settings: Settings) -> object:
    return json.loads(json.dumps(asdict(settings)))


def _work(typology: Typology) -> object:
    edits = {node: edit for node, edit in typology.edits.items() if edit != Edit()}
    return typology.pruning, typology.groups, typology.others, edits
