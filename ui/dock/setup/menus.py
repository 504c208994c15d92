"""The choices that each cell of the layer table offers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from qgis.PyQt.QtWidgets import QMenu

from ....core.common.i18n import tr
from ....core.formats.year_names import short_years, sure_year, years_by_part
from ....core.inputs.choices import Role
from ....core.inputs.layer_config import ROLE_LABELS, LayerConfig, series_dates
from ....core.inputs.proposal.guess import TOPOGRAPHIC
from ....core.inputs.proposal.layer_profile import GeometryKind, LayerProfile

Choose = Callable[[LayerConfig], None]


def suits(role: Role | None, profile: LayerProfile) -> bool:
    """Tell whether a layer has the geometry that a role needs."""
    if profile.shape is GeometryKind.RASTER:
        return role in (None, Role.LABELLED, Role.PARCELS)
    if role is Role.NETWORK:
        return profile.shape is GeometryKind.LINES
    return role in (None, Role.WATER, Role.SERIES) or profile.shape is GeometryKind.POLYGONS


def fill_roles(
    menu: QMenu, profile: LayerProfile, use: LayerConfig, choose: Callable[[Role | None], None]
) -> None:
    for role, (_, label) in ROLE_LABELS.items():
        if suits(role, profile):
            _offer(menu, tr(label), role is use.role, choose, role)


def fill_dates(
    menu: QMenu,
    profile: LayerProfile,
    use: LayerConfig,
    choose: Choose,
    type_years: Callable[[], None],
) -> None:
    """Offer the years in the layer's name, a year to type, and the fields that may hold dates."""
    if use.role is Role.PARCELS:
        for name in profile.fields:
            chosen = replace(use, start_field=name, remark="")
            _offer(menu, name, name == use.start_field, choose, chosen)
        return
    undated = replace(use, dates=(), start_field="", end_field="", key_field="", remark="")
    several = len(use.fields) > 1
    is_long = use.role is Role.SERIES and not use.dates
    if not several and not is_long:
        named = {year for part in years_by_part(profile.name) for year in part}
        for year in sorted({*named, *use.dates}):
            _offer(menu, str(year), use.dates == (year,), choose, replace(undated, dates=(year,)))
    if several or not is_long:
        menu.addAction(tr("Type the years…") if several else tr("Type a year…"), type_years)
    if use.role in TOPOGRAPHIC:
        every = not (use.dates or use.start_field or use.end_field)
        _offer(menu, tr("The same at every date"), every, choose, undated)
        menu.addSeparator()
        dated = replace(use, dates=(), remark="")
        _offer_fields(menu, tr("Start date from a field"), profile, dated, "start_field", choose)
        _offer_fields(menu, tr("End date from a field"), profile, dated, "end_field", choose)
    elif use.role is Role.SERIES:
        long_table = replace(use, dates=(), fields=use.fields[:1])
        _offer_fields(menu, tr("Date from a field"), profile, long_table, "start_field", choose)


def fill_fields(menu: QMenu, profile: LayerProfile, use: LayerConfig, choose: Choose) -> None:
    """Offer one field of classes or values, or one for each date."""
    if use.role is Role.PARCELS:
        _offer(menu, tr("No field of uses"), not use.fields, choose, replace(use, fields=()))
        for name in profile.sample.categories:
            _offer(menu, name, use.fields == (name,), choose, replace(use, fields=(name,)))
        return
    series = use.role is Role.SERIES
    single = menu.addMenu(tr("One field of values")) if series else menu
    if series:
        _offer_fields(menu, tr("Field that names each place"), profile, use, "key_field", choose)
    columns = menu.addMenu(tr("One field for each date"))
    if not series:
        menu.addSeparator()
    for name in profile.fields:
        dates = use.dates if len(use.dates) == 1 else ()
        alone = replace(use, fields=(name,), dates=dates)
        _offer(single, name, use.fields == (name,), choose, alone)
        _offer(columns, name, name in use.fields, choose, _toggled(profile, use, name))


def _toggled(profile: LayerProfile, use: LayerConfig, field: str) -> LayerConfig:
    fields = tuple(name for name in profile.fields if (name in use.fields) != (name == field))
    if use.role is Role.SERIES:
        return LayerConfig(use.role, series_dates(fields) if len(fields) > 1 else (), fields=fields)
    years = tuple(year for name in fields if (year := sure_year(name))) or short_years(fields)
    return LayerConfig(use.role, years if len(years) == len(fields) else (), fields=fields)


def _offer_fields(
    menu: QMenu, title: str, profile: LayerProfile, use: LayerConfig, setting: str, choose: Choose
) -> None:
    """Add a submenu that sets one of a use's fields, or clears it if chosen again."""
    submenu = menu.addMenu(title)
    submenu.setEnabled(bool(profile.fields))
    for name in profile.fields:
        chosen = getattr(use, setting) == name
        change: dict = {setting: "" if chosen else name}
        _offer(submenu, name, chosen, choose, replace(use, **change))


def _offer(menu: QMenu, text: str, checked: bool, choose: Callable, value: object) -> None:
    action = menu.addAction(text.replace("&", "&&"))
    action.setCheckable(True)
    action.setChecked(checked)
    action.triggered.connect(lambda: choose(value))
