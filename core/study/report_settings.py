"""What the planner adds to the report, and the place's name as the study area gives it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from qgis.core import QgsFeatureRequest

from ..inputs.choices import Role
from ..inputs.snapshot import Snapshot

_NAME_FIELDS = (r"name|nom|nome|nombre|naam|libelle|label", r"(name|nom|lib).*|.*(name|nom|naam)")
_MAX_PARTS = 200


@dataclass(frozen=True)
class SavedZones:
    """The zones last chosen, with their outlines, so that they serve without their layer too."""

    layer_id: str
    layer: str
    field: str
    crs: str
    names: tuple[str, ...]
    outlines: tuple[bytes, ...]
    """As WKB: each zone, and then all of them together."""


@dataclass(frozen=True)
class ReportSettings:
    """Layers are known by their ids in the project, so that a study names no file."""

    place: str = ""
    proposed_place: str = ""
    author: str = ""
    logo: bytes = b""
    """A PNG."""
    introduction: str = ""
    sources: str = ""
    language: str = ""
    paper: str = ""
    omitted: tuple[str, ...] = ()
    """The chapters that are not wanted."""
    background: str = ""
    names_layer: str = ""
    names_field: str = ""
    zones: SavedZones | None = None

    @property
    def place_name(self) -> str:
        return self.place.strip() or self.proposed_place


def propose_place(snapshots: Iterable[Snapshot]) -> str:
    """Give the name that all the study area's features share, if they have one."""
    areas = [each for each in snapshots if each.choice.role is Role.AREA]
    return _shared_name(areas[0]) if len(areas) == 1 else ""


def _shared_name(area: Snapshot) -> str:
    request = QgsFeatureRequest().setLimit(_MAX_PARTS)
    request.setFlags(QgsFeatureRequest.Flag.NoGeometry)
    if area.selection is not None:
        request.setFilterFids(list(area.selection))
    features = list(area.source.getFeatures(request))
    names = area.fields.names()
    for name in (n for rule in _NAME_FIELDS for n in names if re.fullmatch(rule, n.lower())):
        values = [feature[name] for feature in features]
        if values and all(isinstance(v, str) and re.search(r"[^\W\d_]{2}", v) for v in values):
            # Where the likeliest field tells parts apart, another would name the whole region.
            return " ".join(values[0].split()) if len(set(values)) == 1 else ""
    return ""
