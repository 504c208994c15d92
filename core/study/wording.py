"""What is said of the ground that is in a study's clusters, in none, or has no class."""

from __future__ import annotations

from ..common.i18n import hectares, tr, trn
from .settings import Weighting
from .study import Study


def left_out_name(study: Study) -> str:
    """Say that it is unchanged, unless some of it changed or was built at an unknown date."""
    left_out = study.clustering.leaf_of_history < 0
    if study.clustering.encoded.changed[left_out].any() or not study.settings.tree.only_changed:
        return tr("Left out")
    return tr("Unchanged or undated") if has_undated_ground(study) else tr("Unchanged")


def describe_scope(study: Study, by: Weighting) -> str:
    """Say in a line what the clusters share out."""
    if not study.has_changed:
        return tr(
            "Nothing changed from {first} to {last}.", first=study.dates[0], last=study.dates[-1]
        )
    if study.is_of_lines:
        size = trn(round(study.clustering.node_paths[-1]), "{n} line", "{n} lines")
    elif by is Weighting.PATHS:
        size = write_pieces(study.clustering.node_paths[-1])
    else:
        size = hectares(study.clustering.node_hectares[-1])
    if not study.clustering.encoded.changed[study.clustering.members].all():
        return tr("Shares are of {size}, changed or not.", size=size)
    return tr("Shares are of the {size} that changed.", size=size)


def no_class_name(study: Study) -> str:
    return tr("Built at an unknown date") if has_undated_ground(study) else tr("No class")


def has_undated_ground(study: Study) -> bool:
    return bool(study.blocks.land_take and study.blocks.surveys[0].measures["undated"].any())


def write_pieces(count: float) -> str:
    """Count paths, which planners know as pieces of ground."""
    return trn(round(count), "{n} piece", "{n} pieces")


def write_size(paths: float, area: float) -> str:
    return hectares(area) if area else write_pieces(paths)
