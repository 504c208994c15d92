"""Saving and reading what the planner added to the report."""

from __future__ import annotations

from dataclasses import asdict, replace

from ..common.i18n import LANGUAGES
from ..common.ragged import offsets
from ..study.report_settings import ReportSettings, SavedZones
from .database import Database, as_array, get, put


def write_report_settings(database: Database, settings: ReportSettings) -> None:
    texts, outlines = asdict(settings), settings.zones.outlines if settings.zones else ()
    del texts["logo"]
    if settings.zones:
        texts["zones"]["outlines"] = list(map(len, outlines))
    put(
        database,
        report=texts,
        report_logo=as_array(settings.logo),
        report_zones=as_array(b"".join(outlines)),
    )


def read_report_settings(database: Database) -> ReportSettings:
    try:
        saved = get(database, "report")
    except KeyError:
        return ReportSettings()
    if zones := saved["zones"]:
        content, bounds = get(database, "report_zones").tobytes(), offsets(zones["outlines"])
        outlines = tuple(content[start:stop] for start, stop in zip(bounds, bounds[1:]))
        zones = replace(SavedZones(**zones), names=tuple(zones["names"]), outlines=outlines)
    return replace(
        ReportSettings(**saved),
        logo=get(database, "report_logo").tobytes(),
        language=saved["language"] if saved["language"] in LANGUAGES else "",
        omitted=tuple(saved["omitted"]),
        zones=zones,
    )
