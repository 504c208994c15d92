"""What a study needs, why the project's layers will not do, and where data can be had."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QLabel

from ....core.common.i18n import tr, tr_noop
from ....core.inputs.proposal.advice import why_unused
from ....core.inputs.proposal.layer_profile import LayerProfile
from ...plain_text import plain_label

_MAX_REASONS = 8
_PUBLISHERS = {
    tr_noop("In France"): (
        ("BD TOPO", "https://geoservices.ign.fr/bdtopo"),
        ("OCS GE", "https://geoservices.ign.fr/ocsge"),
    ),
    tr_noop("In Europe"): (
        ("Urban Atlas", "https://land.copernicus.eu/en/products/urban-atlas"),
        ("CORINE Land Cover", "https://land.copernicus.eu/en/products/corine-land-cover"),
        ("INSPIRE", "https://inspire-geoportal.ec.europa.eu"),
    ),
    tr_noop("Anywhere"): (
        ("OpenStreetMap", "https://download.geofabrik.de"),
        ("World Settlement Footprint", "https://geoservice.dlr.de/web/datasets/wsf_evo"),
        ("Esri Land Cover", "https://livingatlas.arcgis.com/landcover"),
    ),
}


def needs_label() -> QLabel:
    """Make the label for `needs_text`. Its links open in the user's browser."""
    label = plain_label()
    label.setTextFormat(Qt.TextFormat.RichText)
    label.setOpenExternalLinks(True)
    return label


def needs_text(profiles: Sequence[LayerProfile]) -> str:
    """Write it for a project none of whose layers, which may be none, is in use."""
    ways = (
        tr("buildings, with a year of construction or a layer for each date (streets help)"),
        tr("parcels, or a raster, with a year of construction"),
        tr("maps or rasters of land use at two dates or more"),
        tr("places with a number for each date, such as population"),
    )
    reasons = [
        f"<b>{escape(profile.name)}</b> – {escape(why_unused(profile, profiles))}"
        for profile in profiles[:_MAX_REASONS]
    ]
    places = [
        tr("{place}: {links}", place=tr(place), links=", ".join(map(_link, *zip(*publishers))))
        for place, publishers in _PUBLISHERS.items()
    ]
    title = (
        tr("None of these layers can make a study.")
        if profiles
        else tr("Add your layers to the project, and they will appear here.")
    )
    return (
        f"<p><b>{escape(title)}</b></p>{_bullets(reasons)}"
        f"<p>{escape(tr('A study needs one of these:'))}</p>{_bullets(list(map(escape, ways)))}"
        f"<p>{escape(tr('Such data can be downloaded free of charge:'))}</p>{_bullets(places)}"
    )


def _link(name: str, address: str) -> str:
    return f'<a href="{address}">{name}</a>'


def _bullets(items: Sequence[str]) -> str:
    listed = "".join(f"<li>{item}</li>" for item in items)
    return f'<ul style="margin-left: 15px; -qt-list-indent: 0">{listed}</ul>' if items else ""
