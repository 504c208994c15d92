"""What a layer is for: by its source, its name, its fields, its values and at last its shapes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...common.i18n import tr_noop
from ...formats.year_names import SUBLAYER_MARK, sure_year
from ..choices import Role
from ..sources import known
from ..sources.source import OTHER_THEME, Theme
from . import vocabulary as usual
from .fields import class_fields, classes_by_content, named_start, start_field
from .layer_profile import GeometryKind, LayerProfile
from .vocabulary import fields_like, words

_MAX_BUILDING = 3_000.0
"""In m², as a layer's median."""
_MIN_PARCEL = 200.0
_MIN_SQUARENESS = 0.7
_TILING = 0.6
"""Polygons that cover this share of the ground around them are no buildings."""
_DENSE = 0.5
"""Small lots between wide streets cover at least this share, but so do old town centres."""
_MIN_BUILDINGS = 4


@dataclass(frozen=True)
class Verdict:
    role: Role | None = None
    also: tuple[Role, ...] = ()
    remark: str = ""
    """Why it has no role, before translation."""
    by_shapes: bool = False
    """Whether nothing but its shapes suggest the role."""


def judge(profile: LayerProfile, others: Sequence[LayerProfile]) -> Verdict:
    """Give the role that a layer would have among some others."""
    if profile.shape is GeometryKind.OTHER:
        return Verdict()
    if profile.shape is GeometryKind.RASTER:
        sample = profile.sample
        return Verdict(
            Role.LABELLED if sample.categories else Role.PARCELS if sample.years else None
        )
    names = _names(profile)
    for theme in known("themes"):
        if _shows(profile, theme):
            if theme.repeats and any(_is_named(other, theme.repeats) for other in others):
                return Verdict(remark=tr_noop("Another layer shows the same things better."))
            return Verdict(theme.role, theme.also, "" if theme.role else theme.remark)
    if usual.OTHER_THEMES.search(names[0]):
        return Verdict(remark=OTHER_THEME)
    if usual.TUNNELS.search(names[0]):
        return Verdict(remark=tr_noop("Tunnels cut no block."))
    named = (role for name in names if (role := _by_name(profile, name)))
    if role := next(named, None) or _by_fields(profile, names[0]) or _by_values(profile):
        return Verdict(role)
    role = _by_shapes(profile, names[0])
    return Verdict(role, by_shapes=role is not Role.AREA)


def _names(profile: LayerProfile) -> list[str]:
    """Give the sublayer's name, then the file's."""
    return [words(part) for part in reversed(profile.name.split(SUBLAYER_MARK))]


def _is_named(profile: LayerProfile, pattern: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})\b", _names(profile)[0]))


def _shows(profile: LayerProfile, theme: Theme) -> bool:
    return (
        theme.of_lines == (profile.shape is GeometryKind.LINES)
        and (not theme.name or _is_named(profile, theme.name))
        and all(fields_like(profile.fields, [pattern]) for pattern in theme.fields)
    )


def _by_name(profile: LayerProfile, name: str) -> Role | None:
    if profile.shape is GeometryKind.LINES:
        if usual.NETWORKS.search(name):
            return Role.NETWORK
        return Role.WATER if usual.WATER.search(name) else None
    if usual.PARCELS.search(name) and start_field(profile):
        return Role.PARCELS
    if usual.BLOCKS.search(name) or usual.PARCELS.search(name):
        return Role.LABELLED if class_fields(profile) else Role.BLOCKS
    for pattern, role in (
        (usual.BUILDINGS, Role.BUILDINGS),
        (usual.WATER, Role.WATER),
        (usual.STUDY_AREA, Role.AREA),
    ):
        if pattern.search(name):
            return role
    return None


def _by_fields(profile: LayerProfile, name: str) -> Role | None:
    if profile.shape is GeometryKind.LINES:
        if fields_like(profile.fields, usual.NETWORK_FIELDS):
            return Role.NETWORK
        if fields_like(profile.fields, usual.WATER_FIELDS):
            return Role.WATER
        return Role.NETWORK if sure_year(name) and not usual.TERRITORY.search(name) else None
    if start_field(profile) and _are_parcels(profile):
        return Role.PARCELS
    if named_start(profile) and not profile.sample.few_rows and not _by_values(profile):
        return Role.BUILDINGS
    if class_fields(profile):
        return Role.LABELLED
    return Role.BUILDINGS if fields_like(profile.fields, usual.BUILDING_FIELDS) else None


def _by_values(profile: LayerProfile) -> Role | None:
    """Look for a field in which most rows say road, railway or water, and none says much else."""
    patterns = [(usual.WATER, Role.WATER), (usual.WATER_VALUES, Role.WATER)]
    if profile.shape is GeometryKind.LINES:
        patterns.insert(0, (usual.NETWORKS, Role.NETWORK))
    elif profile.sample.contact >= _TILING or profile.sample.size == 1:
        return None
    for counts in profile.sample.categories.values():
        roles = [
            next((role for pattern, role in patterns if pattern.search(words(value))), None)
            for value in counts
        ]
        for role in (Role.NETWORK, Role.WATER):
            saying = sum(n for n, own in zip(counts.values(), roles) if own is role)
            if saying > 0.75 * profile.sample.size:
                return role
    return None


def _by_shapes(profile: LayerProfile, name: str) -> Role | None:
    sample, is_territory = profile.sample, usual.TERRITORY.search(name)
    if profile.shape is GeometryKind.LINES:
        return Role.NETWORK if sample.contact > 0.5 and not is_territory else None
    if not sample.size or usual.NETWORKS.search(name):
        return None
    small = np.median(sample.areas) <= _MAX_BUILDING and sample.squareness >= _MIN_SQUARENESS
    if small and sample.contact < _TILING and sample.size >= _MIN_BUILDINGS:
        return Role.BUILDINGS
    if classes_by_content(profile) and not is_territory:
        return Role.LABELLED
    return Role.AREA if sample.few_rows else None


def _are_parcels(profile: LayerProfile) -> bool:
    sample = profile.sample
    if fields_like(profile.fields, usual.PARCEL_FIELDS):
        return sample.contact >= _DENSE
    return sample.contact >= _TILING and float(np.median(sample.areas)) >= _MIN_PARCEL
