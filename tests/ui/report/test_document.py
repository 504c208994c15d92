import re
from dataclasses import replace

import numpy as np
import pytest
from qgis.core import QgsCoordinateTransformContext

from support.layers import X0, Y0, box, layer_of
from support.printed import (
    LONG_NAME,
    colours_around,
    cut,
    faults_of,
    pdf_image,
    pdf_pages,
    poppler,
    renamed,
    series_study,
    split_field,
)
from support.studies import made_up_study, malta_study, olemps_study, sample_study, strips, study_of
from urban_fabric.core.clustering.quality import assess
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.findings import Finding, Kind
from urban_fabric.core.common.i18n import hectares, number, percent
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.pipeline import recluster
from urban_fabric.core.results.amounts import count_amounts
from urban_fabric.core.results.zones import read_zones, snapshot_zones
from urban_fabric.core.study.corrections import correct
from urban_fabric.core.study.settings import TreeSettings
from urban_fabric.ui.report.document import ReportOptions, compose_report, export_report
from urban_fabric.ui.report.page import Paper
from urban_fabric.ui.report.sections.method import CITATION

# Ten blocks of 1 ha, so that every figure can be worked out by hand.
HISTORIES = (*["C9>C3>C3"] * 4, "C9>C9>C3", *["C8>C8>C2"] * 2, *["C1>C1>C1"] * 3)


def ten_blocks(**settings):
    return cut(study_of(strips(*HISTORIES), **settings), 3)


def report(study, folder, **choices):
    export_report(study, "town.gpkg", folder / "report.pdf", ReportOptions(**choices))
    assert faults_of(folder / "report.pdf") == []
    return pdf_pages(folder / "report.pdf")


def plain(text):
    return " ".join(text.split())


def lacking(page, *texts):
    return [text for text in texts if plain(text) not in page]


def zones_of(study, *rows):
    layer = layer_of("communes", "Polygon", rows, ["name:string"])
    return read_zones(snapshot_zones(layer, QgsCoordinateTransformContext()), "name", study, SILENT)


@pytest.fixture(scope="module")
def ten(tmp_path_factory):
    study = renamed(ten_blocks(), "=1+1", "<b>", "[% 1 %]")
    zones = zones_of(study, (box(0, 0, 250, 100), "[% 2 %]"), (box(250, 0, 700, 100), "East"))
    return study, report(study, tmp_path_factory.mktemp("ten"), zones=zones)


def test_the_summary_gives_the_figures_worked_out_by_hand(ten):
    assert not lacking(
        ten[1][0],
        "The study compares 2000, 2010 and 2020. It covers 10.0 ha, in 10 blocks",
        "7.0 ha, or 70% of that ground, changed class",
        "fastest from 2000 to 2010, at 0.40 ha a year",
        "5.0 ha went from “Few or no buildings” to “Individual houses”",
        "2.0 ha went from “High-density specialised area” to “Housing blocks”",
        "holds 5.0 ha, 50% of ground",
        "holds 2.0 ha, 20% of ground",
        "not land take",
    )


def test_the_tables_give_the_figures_worked_out_by_hand(ten):
    assert not lacking(
        " ".join(ten[1]),
        "2000–2010 4.0 40% 2010–2020 3.0 30% 2000–2020 7.0 70%",
        "C9 Few or no buildings · · 5.0 5.0 Total 3.0 2.0 5.0 10.0",
        "[% 2 %] 2000–2020 2.5 100%",
        "East 2000–2010 1.5 33% East 2010–2020 3.0 67% East 2000–2020 4.5 100%",
        "Outside the zones 2000–2020 0 0%",
        "Its busiest period is 2000–2010, when 80% of it changed class",
    )


def test_each_cluster_has_a_page_with_its_name_code_figures_and_charts(ten):
    study, pages = ten
    for place, cluster in enumerate(study.clusters, 1):
        (page,) = (page for page in pages if f"Cluster {place} of 3" in page)
        size = (hectares(cluster.hectares), f"{10 * cluster.paths}% of ground")
        charts = ("Most typical history", "Classes by date", "100%")
        assert not lacking(page, f"{cluster.name} ({cluster.code})", *size, *charts)


def test_the_contents_lead_to_the_chapters(ten):
    pages = ten[1]
    entries = re.findall(r"(\d+) (\D+?)(?= \d| Town)", pages[0].partition("Contents")[2])[:6]
    assert len(entries) == 6
    for page, title in entries:
        assert title.replace("Cluster by cluster", "Cluster 1 of") in pages[int(page) - 1]


def test_the_overview_has_the_screens_colours_and_stripes(tmp_path):
    study = split_field()
    report(study, tmp_path)
    page = compose_report(study, tmp_path / "town.gpkg", ReportOptions()).pages[1]
    first = next(item for item in page.items if hasattr(item.content, "survey"))
    found = colours_around(
        pdf_image(tmp_path / "report.pdf", 2, 300), page, first, X0 + 100, Y0 + 50, 20
    )
    through = study.cluster_of_history[[s[0] == "C9" for s in study.histories.sequences]]
    assert found == {study.clusters[index].colour for index in through}
    assert len(found) == 2


def test_charts_are_vector(tmp_path):
    pages = report(ten_blocks(), tmp_path)
    with_images = re.findall(rb"\n +(\d+) ", poppler("pdfimages", "-list", tmp_path / "report.pdf"))
    charted = [n for n, page in enumerate(pages, 1) if "Flows between" in page or "branch" in page]
    assert len(charted) == 2
    assert not set(charted) & set(map(int, with_images))


def test_olemps_is_small_and_its_figures_are_the_studys(shared_data, tmp_path):
    study = olemps_study(shared_data)
    pages, amounts = report(study, tmp_path), count_amounts(study)
    text, changed, added = " ".join(pages), amounts.changed[0], amounts.added
    assert (tmp_path / "report.pdf").stat().st_size < 5e6
    assert not lacking(
        pages[0],
        f"It covers {hectares(study.evolution.hectares.sum())}",
        f"{hectares(changed[-1])}, or {percent(changed[-1] / amounts.hectares[0])}",
        f"added, {percent(added.held_count[0, -1] / added.count[0, -1])} went",
        "Buildings demolished since",
        "1,059 of 2,273",
    )
    for at, (first, last) in enumerate(amounts.periods):
        counts = " ".join(
            number(v[0, at]) for v in (added.count, added.held_count, added.footprint)
        )
        share = percent(changed[at] / amounts.hectares[0])
        assert not lacking(text, f"{first}–{last} {hectares(changed[at])[:-3]} {share} {counts}")
    found = assess(study.tree, study.typology.pruning, study.items, study.comparison)
    silhouette = np.average(found.silhouettes, weights=study.tree.weights)
    assert not lacking(
        text,
        f"mean silhouette is {silhouette:.2f}",
        f"cophenetic correlation is {found.cophenetic:.2f}",
        *(f"{c.code} {c.name} {hectares(c.hectares)[:-3]}" for c in study.clusters),
        "Solid clusters:",
        "GeOpenSim",
        "doi:10.3233/AIC-160717",
    )


def test_the_method_states_settings_corrections_and_what_was_left_out(tmp_path):
    study = ten_blocks()
    corrections = correct(study, (), [(2, 0)], "C4")
    study = recluster(study, TreeSettings(timing=1.5, only_changed=True), corrections, SILENT)
    assert not lacking(
        " ".join(report(study, tmp_path)),
        "ground that never changed (3.0 ha, 3 paths)",
        "Weight of timing 1.5",
        "of what the clusters hold",
        "The year of a change counts",
        "1 class was corrected by hand",
        "C4 High-density mixed housing",
        "Dissimilarity between classes",
    )


def test_no_path_or_password_is_printed(tmp_path):
    study, secret = ten_blocks(), "dbname='town' password='hunter2'"
    names = (secret, "C:\\Users\\hunter2\\blocks.shp", "/home/hunter2/town.gpkg|layername=blocks")
    chosen = study.settings.blocks
    layers = tuple(replace(c, name=n, credit=n) for c, n in zip(chosen.layers, names))
    study = replace(
        study,
        settings=replace(study.settings, blocks=replace(chosen, layers=layers), model=names[1]),
        classes=replace(study.classes, model="model.pmml"),
        blocks=replace(study.blocks, findings=(Finding(Kind.UNDATED, None, secret, 1, 2),)),
    )
    text = " ".join(report(study, tmp_path))
    assert "hunter2" not in text
    assert "Sources: blocks.shp · town.gpkg — blocks." in text


def test_a_french_report_is_french_throughout(tmp_path):
    text = " ".join(report(cut(sample_study(), 2), tmp_path, language="fr", paper=Paper.LETTER))
    assert not lacking(text, "Ce qui a changé de 1956 à 2008", "Classes par date", "Méthode")
    assert not re.findall(
        r"\b(?:the|of|blocks?|clusters?)\b|\d\.\d+ ha", text.replace(plain(CITATION), "")
    )


@pytest.mark.parametrize(("lines", "dates"), [(True, 200), (False, 30)])
def test_a_study_of_numbers_speaks_of_no_class(tmp_path, lines, dates):
    text = " ".join(report(series_study(lines, dates), tmp_path))
    assert "class" not in text.lower()
    assert "The median of each cluster" in text
    assert bool(re.search(r"\d ha\b", text)) is not lines


def test_a_study_in_which_nothing_changes_has_a_report(tmp_path):
    pages = report(study_of(strips("C3>C3", "C3>C3")), tmp_path)
    assert "No ground changed" in pages[0]


def test_many_clusters_dates_and_long_names_fit(tmp_path):
    study = renamed(cut(made_up_study(40, 12), 25), LONG_NAME, "W" * 70)
    zones = zones_of(study, (box(0, 0, 300, 700), LONG_NAME), (box(300, 0, 700, 700), "W" * 70))
    pages = report(study, tmp_path, title=LONG_NAME, zones=zones)
    firsts = [at for at, page in enumerate(pages) if re.search(r"Cluster \d+ of 25", page)]
    assert firsts == list(range(firsts[0], firsts[0] + 25))
    assert all(LONG_NAME in pages[at] for at in firsts[::2])


def test_malta_says_how_much_is_sea(shared_data, tmp_path):
    pages = report(cut(malta_study(shared_data), 2), tmp_path)
    assert "One block, “Sea and ocean”, makes up" in pages[0]


def test_a_target_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "report.pdf").mkdir()
    with pytest.raises(StudyError, match=r"report\.pdf"):
        export_report(split_field(), "town.gpkg", tmp_path / "report.pdf")
    assert [file.name for file in tmp_path.iterdir()] == ["report.pdf"]
