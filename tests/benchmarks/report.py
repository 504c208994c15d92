"""How long a report takes and how large it is, for a commune and for a metropolis."""

import tempfile
from pathlib import Path

from measure import Row, timed, within
from qgis.core import QgsApplication

from support.printed import cut
from support.studies import olemps_study, sample_study
from support.zones import bands_over, zones_of
from urban_fabric.ui.report.document import ReportOptions, export_report

SHARED_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


def measured(work, study, seconds, megabytes):
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder) / "report.pdf"
        taken, _ = timed(lambda: export_report(study, target))
        size = target.stat().st_size / 1e6
    work = f"{work}, {len(study.clusters)} clusters"
    yield within(work, taken, seconds)
    yield Row(f"{work}: size", f"{size:.1f} MB", goal=f"{megabytes} MB", met=size < megabytes)


def briefs(place, study):
    zones = zones_of(bands_over(study, *(f"Zone {n}" for n in range(40))), study)
    with tempfile.TemporaryDirectory() as folder:
        options = ReportOptions(annex=False, each_zone=True, zones=zones)
        taken, _ = timed(lambda: export_report(study, Path(folder) / "report.pdf", options))
    return within(f"Briefs for 40 zones of {place}", taken, 60)


def rows():
    application = QgsApplication([], True)
    application.initQgis()
    if SHARED_DATA.is_dir():
        yield from measured("Report on Olemps", olemps_study(SHARED_DATA), 5, 5)
        yield briefs("Olemps", olemps_study(SHARED_DATA))
    metropolis = sample_study(25_000)
    for study in (metropolis, cut(metropolis, 25)):
        yield from measured("Report on 6 dates of 25,000 blocks", study, None, 25)
    yield briefs("6 dates of 25,000 blocks", metropolis)
    application.exitQgis()
