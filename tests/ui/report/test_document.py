import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from qgis.core import QgsFillSymbol, QgsProject
from qgis.PyQt.QtGui import QImage

from support.cases import case_study
from support.layers import box, layer_of
from support.printed import (
    LONG_NAME,
    commented,
    cut,
    faults_of,
    logo,
    pdf_image,
    pdf_pages,
    pixels,
    renamed,
    reported,
    series_study,
    split_field,
)
from support.studies import made_up_study, malta_study, olemps_study, sample_study, strips, study_of
from support.zones import bands_over, zones_of
from urban_fabric.core.common.errors import Cancelled, StudyError
from urban_fabric.core.common.findings import Finding, Kind
from urban_fabric.core.common.i18n import hectares, number, percent
from urban_fabric.core.common.progress import SILENT, Listener, Progress
from urban_fabric.core.pipeline import recluster
from urban_fabric.core.results.tables import study_tables
from urban_fabric.core.store import load_study, save_study
from urban_fabric.core.study.corrections import correct
from urban_fabric.core.study.settings import TreeSettings
from urban_fabric.ui.report.document import ReportOptions, compose_report, export_report, zone_files
from urban_fabric.ui.report.draft import with_images
from urban_fabric.ui.report.map_layers import LayerPart
from urban_fabric.ui.report.page import Grid, Label
from urban_fabric.ui.report.sections.method import CITATION

# Ten blocks of 1 ha, so that every figure can be worked out by hand.
HISTORIES = (*["C9>C3>C3"] * 4, "C9>C9>C3", *["C8>C8>C2"] * 2, *["C1>C1>C1"] * 3)
BRIEF, WHOLE = ReportOptions(annex=False), ReportOptions()


def ten_blocks(**settings):
    return study_of(strips(*HISTORIES), **settings)


def report(study, folder, options=WHOLE):
    export_report(study, folder / "report.pdf", options)
    assert faults_of(folder / "report.pdf") == []
    return pdf_pages(folder / "report.pdf")


def words(study, options=WHOLE):
    """Give each page's paragraphs and headings, with no PDF written."""
    pages = ([i.content for i in page.items] for page in compose_report(study, options).pages)
    return [plain(" ".join(c.text for c in page if isinstance(c, Label))) for page in pages]


def plain(text):
    return " ".join(text.split())


def lacking(page, *texts):
    return [text for text in texts if plain(text) not in page]


def test_the_brief_and_the_annex_give_the_figures_worked_out_by_hand(tmp_path):
    study = renamed(ten_blocks(), "[% 1 %] <b>", "=1+1")
    rows = (box(0, 0, 250, 100), "[% 2 %]"), (box(250, 0, 700, 100), "East")
    zones = zones_of(layer_of("communes", "Polygon", rows, ["name:string"]), study)
    pages = report(study, tmp_path, ReportOptions(zones=zones))
    assert not lacking(pages[0], "5.0 ha of open land became built-up, or 50%", "0.25 ha a year on")
    assert not lacking(
        " ".join(pages),
        "[% 1 %] <b>",
        "=1+1",
        "5.0 ha, or 71% of all that changed",
        "2000–2010 4.0 0.40",
        "2000–2020 5.0 0.25",
        "Total 4.0 3.0 7.0",
        "C9 Open land · · 5.0 5.0 Total 3.0 2.0 5.0 10.0",
        "[% 2 %] 2.5 0.12",
        "East 2.5 0.12",
    )


@pytest.fixture(params=["sample", "Olemps", "Malta", "whole block"])
def town(request):
    if real := {"Olemps": olemps_study, "Malta": malta_study}.get(request.param):
        return real(request.getfixturevalue("shared_data"))
    is_sample = request.param == "sample"
    return sample_study() if is_sample else case_study("cluster-map-paints-whole-block")


def figures_in_tables(study, path):
    """Write every figure that page 1 may give, from the saved file and the exported tables."""
    save_study(study, path)
    with closing(sqlite3.connect(path)) as database:
        rows = np.array(database.execute("SELECT * FROM land_take").fetchall())
        patches = dict(database.execute("SELECT kind, SUM(hectares) FROM land_patches GROUP BY 1"))
        (land,) = database.execute(
            f"SELECT SUM(area) / 1e4 FROM blocks_{study.dates[-1]} WHERE area < 1e9"
        ).fetchone()
    years, (taken, *parts, released, built_up) = rows[:, 2] - rows[:, 1], rows[:, 3:].T
    total = taken.sum()
    areas = {total, released.sum(), built_up[-1], patches.get("undated", 0), *taken, *taken / years}
    means = (total / years.sum(), *((total - taken) / np.maximum(years.sum() - years, 1)))
    shares = (total / land, built_up[-1] / land, *(part.sum() / total for part in parts))
    found = {*map(hectares, (*areas, *means)), *map(percent, shares)}
    amounts, take = (
        dict(zip(table.columns, zip(*table.rows)))
        for table in study_tables(study, None, ("Amounts", "Land take"))
    )
    counts = (column[-1] for name, column in (amounts | take).items() if "uildings" in name)
    return {plain(each).removesuffix(" ha") for each in found} | set(map(number, counts))


@pytest.mark.parametrize("town", ["sample", "Olemps", "Malta"], indirect=True)
def test_each_figure_on_page_1_is_in_the_studys_tables_and_the_brief_has_no_jargon(town, tmp_path):
    pages = report(town, tmp_path, BRIEF)
    prose = re.sub(r"\d+ times", "", pages[0].partition("Where land was taken")[0])
    stated = set(re.findall(r"\d+(?:[,.]\d+)*%?", prose)) - set(map(str, town.dates))
    assert len(stated) >= 5
    assert stated <= figures_in_tables(town, tmp_path / "study.gpkg")
    assert len(pages) <= 4
    names = [c.name for c in town.settings.blocks.layers if re.search(r"[._\d]", c.name)]
    jargon = r"\b(?:E\.\d|C\d|[Cc]luster|[Ss]ilhouette|[Pp]aths?\b|[Cc]lass(?:es)?\b|median)"
    assert not re.findall("|".join([jargon, *map(re.escape, names)]), " ".join(pages))


def test_on_each_map_colours_cover_about_their_ground_and_all_are_in_the_legend(town):
    draft = with_images(compose_report(town, ReportOptions()), SILENT, always=True)
    ratios = []
    for page in draft.pages:
        labels = plain(" ".join(i.content.text for i in page.items if isinstance(i.content, Label)))
        for shown in (i.content for i in page.items if i.content in draft.images):
            drawn = [x.swatches[at] for x in shown.layers for at in set(x.swatch_of.tolist())]
            assert not lacking(labels, *(s.label for s in drawn if shown.has_background))
            subject = next((x for x in shown.layers if x.part is LayerPart.SUBJECT), None)
            if subject and subject.table == "pieces" and shown.has_background:
                image = pixels(QImage.fromData(draft.images[shown].content))
                colours = [int(swatch.colours[0][1:], 16) for swatch in subject.swatches]
                west, south, east, north = shown.extent
                covered = np.isin(image, colours).mean() * (east - west) * (north - south) / 1e4
                ratios.append(covered / town.evolution.hectares[subject.rows].sum())
    assert len(ratios) >= 3
    assert 2 / 3 <= min(ratios) <= max(ratios) <= 1.5


def test_a_close_up_shows_the_buildings_of_its_two_dates():
    study = sample_study()
    before, after = [m for m, _ in compose_report(study, BRIEF).maps if not m.has_background][:2]
    stock, (old, now) = study.blocks.stock, (each.layers[-1] for each in (before, after))
    assert (old.table, old.swatch_of.any()) == ("buildings", False)
    assert stock.first[old.rows].max() < stock.first[now.rows[now.swatch_of == 1]].min()


def test_the_annex_spends_no_room_on_what_did_not_change_or_hardly_counts():
    study = study_of(strips(*["C9>C3>C3"] * 40, "C9>C8>C8", "C8>C2>C2", *["C1>C1>C1"] * 50))
    draft = compose_report(cut(study, 3), ReportOptions())
    text = " ".join(words(cut(study, 3)))
    assert text.count("Where it lies") == 1
    assert not any(each in text for each in ("When changes happen", "chronologies", " tab "))
    for grid in (
        i.content for page in draft.pages for i in page.items if isinstance(i.content, Grid)
    ):
        for column in list(zip(*grid.rows[1:]))[1:]:
            assert {cell.label.text for cell in column} - {"0", "·", "–"}


def test_olemps_is_named_after_its_commune_and_is_small(shared_data, tmp_path):
    pages = report(olemps_study(shared_data), tmp_path)
    assert pages[0].startswith("Olemps How much land was taken")
    assert (tmp_path / "report.pdf").stat().st_size < 5e6


def test_the_planners_own_words_logo_chapters_and_layers_are_used(tmp_path):
    land = layer_of("land", "Polygon", [box(-5000, -5000, 8000, 6000)])
    land.renderer().setSymbol(QgsFillSymbol.createSimple({"color": "#0000ff"}))
    places = layer_of("places", "Point", [("Point(450 50)", "Pré [% 3 %]")], ["a b:string"])
    QgsProject.instance().addMapLayers([land, places])
    own = {"place": "<b>Bourg", "author": "Agency", "introduction": "One\n\nTwo", "sources": "IGN"}
    study = reported(
        commented(ten_blocks(), "Our view", "Their view"),
        logo=logo(),
        omitted=("tree", "clusters", "amounts"),
        background=land.id(),
        names_layer=places.id(),
        names_field="a b",
        **own,
    )
    export_report(study, tmp_path / "report.pdf")
    pages, has_labels = pdf_pages(tmp_path / "report.pdf"), places.labelsEnabled()
    QgsProject.instance().clear()
    assert not lacking(pages[0], "<b>Bourg", "Agency", "One Two", "Sources: IGN.")
    assert not lacking(" ".join(pages), "Our view", "Their view", "Annex 1. Method", "Pré [% 3 %]")
    first, second = (pixels(pdf_image(tmp_path / "report.pdf", page, 40)) for page in (1, 2))
    assert ((first == 0x00FF00).any(), (second == 0x0000FF).any(), has_labels) == (
        True,
        True,
        False,
    )


def test_a_logo_that_is_no_png_and_layers_that_are_gone_are_passed_over():
    study = reported(
        ten_blocks(), logo=b"<svg/>", background="gone", names_layer="gone", paper="A0"
    )
    assert words(study, BRIEF) == words(ten_blocks(), BRIEF)


def test_a_long_text_of_the_planners_runs_on_and_loses_nothing(tmp_path):
    text = " ".join(f"word{n}" for n in range(900))
    study = reported(commented(ten_blocks(), text.upper()), introduction=text)
    found = " ".join(report(study, tmp_path, BRIEF)).split()
    assert {*text.split(), *text.upper().split()} <= set(found)


def test_the_method_states_settings_and_corrections(tmp_path):
    study = ten_blocks()
    corrections = correct(study, (), [(2, 0)], "C4")
    study = recluster(study, TreeSettings(timing=1.5), corrections, SILENT)
    assert not lacking(
        " ".join(report(reported(study, omitted=("map", "kinds", "clusters")), tmp_path)),
        "Weight of timing 1.5",
        "The year of a change counts",
        "1 class was corrected by hand",
        "Dissimilarity between classes",
        "doi:10.3233/AIC-160717",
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
    assert "town.gpkg — blocks" in text


def test_a_french_report_is_french_throughout(tmp_path):
    text = " ".join(report(reported(sample_study(), language="fr", paper="LETTER"), tmp_path))
    assert not lacking(text, "La consommation d’espace de 1956 à 2008", "Méthode")
    assert not re.findall(
        r"\b(?:the|of|blocks?|clusters?)\b|\d\.\d+ ha", text.replace(plain(CITATION), "")
    )


@pytest.mark.parametrize(("lines", "dates"), [(True, 200), (False, 30)])
def test_a_study_of_numbers_speaks_of_no_class(tmp_path, lines, dates):
    study = series_study(lines, dates)
    text = " ".join(report(study, tmp_path))
    first = np.average(study.histories.series[:, 0, 0], weights=study.histories.paths)
    assert f"On average, the value was {first:.0f} in 1820" in text
    assert "class" not in text.lower()
    assert bool(re.search(r"\d ha\b", text)) is not lines


def test_a_study_in_which_nothing_changes_has_a_brief_of_one_page():
    (page,) = words(study_of(strips("wood>wood", "lake>lake")), BRIEF)
    assert "Still so" in words(commented(study_of(strips("wood>wood")), "Still so"), BRIEF)[0]
    assert "no ground that changed" in page


def test_a_format_1_study_has_a_report_that_claims_no_land_take(tmp_path):
    path = shutil.copy(Path(__file__).parents[2] / "formats" / "1.gpkg", tmp_path)
    text = " ".join(words(load_study(path)))
    assert not lacking(text, "a change of use on", "not land take", "Annex 1.")
    assert "a year" not in text


def test_many_clusters_dates_and_long_names_fit_and_the_brief_keeps_to_four_pages(tmp_path):
    study = reported(renamed(cut(made_up_study(40, 12), 25), LONG_NAME, "W" * 70), place=LONG_NAME)
    zones = zones_of(bands_over(study, LONG_NAME, "W" * 70), study)
    pages = report(study, tmp_path, ReportOptions(zones=zones))
    assert next(at for at, page in enumerate(pages) if "Annex 1" in page) <= 4


def test_each_zone_gets_a_brief_of_its_own_beside_the_report(tmp_path):
    study = reported(ten_blocks(), place="The valley")
    options = ReportOptions(False, True, zones_of(bands_over(study, "West/Ouest", "East"), study))
    files = export_report(study, tmp_path / "r.pdf", options)
    assert [file.name for file in files] == ["r.pdf", "r - East.pdf", "r - West Ouest.pdf"]
    east, west = (pdf_pages(file)[0] for file in files[1:])
    assert not lacking(west, "West/Ouest", "The valley", "100% of the 5.0 ha taken in it")
    assert "no open land that became built-up" in east


def test_zones_files_are_told_apart_on_any_system():
    files = zone_files(Path("out", "r.odt"), ["A:B", "a?b", "../..", "x" * 300])
    assert [file.stem[:12] for file in files] == ["r - A B", "r - a b (2)", "r - ", "r - xxxxxxxx"]
    assert {(file.parent.name, len(file.name) < 99) for file in files} == {("out", True)}


def test_a_cancel_among_the_zones_leaves_no_file(tmp_path):
    class Impatient(Listener):
        stage = ""

        def report(self, stage, fraction):
            self.stage = stage

        def is_cancelled(self):
            return "East" in self.stage

    study = split_field()
    options = ReportOptions(False, True, zones_of(bands_over(study, "West", "East"), study))
    with pytest.raises(Cancelled):
        export_report(study, tmp_path / "r.pdf", options, Progress(Impatient()))
    assert list(tmp_path.iterdir()) == []


def test_a_brief_for_each_zone_is_refused_without_zones(tmp_path):
    with pytest.raises(StudyError, match="needs zones"):
        export_report(split_field(), tmp_path / "r.pdf", ReportOptions(each_zone=True))


def test_a_target_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "report.pdf").mkdir()
    with pytest.raises(StudyError, match=r"report\.pdf"):
        export_report(split_field(), tmp_path / "report.pdf", BRIEF)
    assert [file.name for file in tmp_path.iterdir()] == ["report.pdf"]
