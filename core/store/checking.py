"""Noticing, as a study is read, a value that was edited by hand and would fail later."""

from __future__ import annotations

import numpy as np

from ..common.i18n import tr
from ..study.data_check import check_lines
from ..study.study import Study
from .database import Database, get
from .writing import fingerprint


def check_consistent(database: Database, study: Study) -> None:
    """Raise some error unless the parts agree, and can give what the dock shows first."""
    histories, clustering, settings = study.histories, study.clustering, study.settings
    numbers = settings.tolerance, settings.clusters, settings.tree.timing, settings.tree.window
    sets = np.concatenate(clustering.set_of_block)
    findings = *study.blocks.findings, *study.evolution.findings
    agreed = (
        get(database, "fingerprint") == fingerprint(study),
        all(isinstance(code, str) for code in study.classes.known),
        all("area" in survey.measures for survey in study.blocks.surveys),
        ((sets >= 0) & (sets < clustering.leaf_sets.shape[0])).all(),
        len(histories.sequences) == len(histories.paths) == len(histories.hectares),
        all(isinstance(number or 0, (int, float)) for number in numbers),
        isinstance(study.typology.others or 0, int),
        study.clusters,
        check_lines(study),
        all(isinstance(n, (int, float)) for f in findings for n in (f.amount, f.count)),
    )
    if not all(agreed):
        raise ValueError(tr("Some of its values disagree."))
