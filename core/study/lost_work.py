"""What a new run could not keep of the planner's work."""

from __future__ import annotations

from ..blocks.buildings.stock import NOT_CORRECTED
from ..classes.codes import listed
from ..common.i18n import tr, trn
from .study import Study


def lost_work(earlier: Study, study: Study) -> list[str]:
    """Give a sentence for each kind of work that `earlier` had, and that `study` lacks."""
    lines = []
    if _count_waiting(study) > _count_waiting(earlier):
        lines += [f"{line}." for line in waiting_corrections(study)]
    if (kinds := _count_kinds(earlier) - _count_kinds(study)) > 0:
        lines.append(
            trn(
                kinds,
                "{n} building whose kind you corrected was not found.",
                "{n} buildings whose kind you corrected were not found.",
            )
        )
    names = {earlier.typology.edit(node).name for node in earlier.typology.members}
    if names := names - {"", *(edit.name for edit in study.typology.edits.values())}:
        lines.append(tr("No cluster matches these names: {names}.", names=listed(sorted(names))))
    if earlier.episode_set and not study.episode_set:
        lines.append(tr("The episodes are gone, since their measure is."))
    if earlier.reuse and not study.reuse:
        lines.append(tr("The other study's clusters no longer apply."))
    return lines


def waiting_corrections(study: Study) -> list[str]:
    """Say how many corrections have no block, if any."""
    count = _count_waiting(study)
    text = trn(
        count,
        "{n} correction is set aside, since its block, date or class is gone",
        "{n} corrections are set aside, since their block, date or class is gone",
    )
    return [text] if count else []


def _count_waiting(study: Study) -> int:
    return sum(correction.row < 0 for correction in study.classes.corrections)


def _count_kinds(study: Study) -> int:
    stock = study.blocks.stock
    return int((stock.corrected != NOT_CORRECTED).sum()) if stock else 0
