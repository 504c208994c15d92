"""Naming a study and its sources in print, without giving away where the data is kept."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PureWindowsPath

from qgis.core import QgsMapLayer

from ...core.common.i18n import tr, trn
from ...core.inputs.layer_config import credit_of
from ...core.study.study import Study

_MAX_SOURCES = 6
_SECRET = re.compile(
    r"://[^/\s]*@|\b(?:dbname|host|server|user|username|uid|password|pwd|service|authcfg|url|uri"
    r"|key|api_?key|token|access_token)\s*=",
    re.IGNORECASE,
)
_PATH = re.compile(
    r"""\\                                                # Any path of Windows
    | (?:^|[\s'"(]) (?:[a-z]:/ | \.{0,2}/\w | ~/ | file:)  # From a root, a home or a folder
    | ^[\w.-]+ (?:/[\w. -]+)+ \.[a-z]\w+$                  # A file within folders
    """,
    re.IGNORECASE | re.VERBOSE,
)


def title_of(place: str) -> str:
    return place or tr("Urban fabric evolution")


def sources_of(study: Study) -> str:
    """Credit the layers as their makers ask. A layer's name means nothing to a reader."""
    return _listed(public_text(choice.credit) for choice in study.settings.blocks.layers)


def credit_line(study: Study, backgrounds: Iterable[str] = (), signed: bool = True) -> str:
    """Write the line that goes under maps."""
    sources = study.report.sources.strip() or sources_of(study)
    others = _listed(each for each in backgrounds if each not in sources)
    listed = " · ".join(filter(None, (sources, others))).rstrip(".")
    made = tr("Made with Urban Fabric Evolution for QGIS.") if signed else ""
    return f"{tr('Sources: {sources}.', sources=listed)} {made}".strip() if listed else made


def layer_credit(layer: QgsMapLayer) -> str:
    return public_text(credit_of(layer))


def public_text(text: str) -> str:
    """Drop a text that holds a password, a connection string or a path."""
    return "" if _SECRET.search(text) or _PATH.search(text) else text.strip()


def public_name(name: str) -> str:
    """Keep at most a file's name from a layer that QGIS named after its source."""
    if _SECRET.search(name) or "://" in name:
        return ""
    source, _, sublayer = name.partition("|layername=")
    source = PureWindowsPath(source.partition("|")[0]).name if _PATH.search(source) else source
    return " — ".join(filter(None, (source, sublayer.partition("|")[0])))


def with_public_names(study: Study) -> Study:
    """Give the study as a report may quote it."""

    def public(name: str) -> str:
        return name and (public_name(name) or tr("Unnamed layer"))

    chosen = study.settings.blocks
    layers = (replace(c, name=public(c.name), credit=public_text(c.credit)) for c in chosen.layers)
    findings = (replace(each, layer=public(each.layer)) for each in study.blocks.findings)
    return replace(
        study,
        settings=replace(study.settings, blocks=replace(chosen, layers=tuple(layers))),
        blocks=replace(study.blocks, findings=tuple(findings)),
    )


def _listed(names: Iterable[str]) -> str:
    sources = [source for source in dict.fromkeys(names) if source]
    if len(sources) > _MAX_SOURCES + 1:
        others = trn(len(sources) - _MAX_SOURCES, "{n} other layer", "{n} other layers")
        sources[_MAX_SOURCES:] = [others]
    return " · ".join(sources)
