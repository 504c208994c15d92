"""A study's tables and exports, read back as other programs read them."""

import csv
from dataclasses import replace

import networkx as nx
import openpyxl
import pytest
from qgis.core import QgsVectorLayer

from support.charts import series_study
from support.studies import all_ground, sample_study, strips
from support.zones import bands_over, zones_of
from urban_fabric.core.common.errors import Cancelled, StudyError
from urban_fabric.core.common.i18n import writing_in
from urban_fabric.core.common.progress import SILENT, Listener, Progress
from urban_fabric.core.formats.tables import write_tables
from urban_fabric.core.pipeline import recluster
from urban_fabric.core.results.exports import evolution_graph, write_graph, write_pieces, write_wide
from urban_fabric.core.results.tables import study_tables
from urban_fabric.core.store import load_study, save_study
from urban_fabric.core.study.corrections import correct
from urban_fabric.core.study.typology import Edit


@pytest.fixture(scope="module")
def row():
    return all_ground(strips("C9>C3>C3", "C9>C3>C3", "C9>C9>C9", "C9>->C1"))


def records(study, name):
    (table,) = study_tables(study, names=[name])
    return [dict(zip(table.columns, row)) for row in table.rows]


def test_every_table_adds_up_to_the_same_ground():
    study = sample_study()
    total = pytest.approx(study.evolution.hectares.sum(), abs=0.02)
    for name in ("Clusters", "Sequences", "Amounts by cluster"):
        assert sum(each["Hectares"] for each in records(study, name)) == total
    span = f"{study.dates[0]}–{study.dates[-1]}"
    assert sum(r["Hectares"] for r in records(study, "Transitions") if r["Period"] == span) == total


def test_blocks_have_the_clusters_that_the_study_file_gives_them(tmp_path):
    study = sample_study()
    save_study(study, tmp_path / "study.gpkg")
    layer = QgsVectorLayer(f"{tmp_path}/study.gpkg|layername=blocks_{study.dates[0]}")
    saved = {
        each["block"]: (each["class"] or None, each["clusters"] or "")
        for each in layer.getFeatures()
    }
    rows = [each for each in records(study, "Blocks") if each["Date"] == study.dates[0]]
    assert {each["Block"]: (each["Class"], each["Clusters"]) for each in rows} == saved


def test_a_corrected_block_shows_both_its_classes(row):
    study = recluster(row, row.settings.tree, correct(row, (), [(0, 0)], "C2"), SILENT)
    changed = [each for each in records(study, "Blocks") if each["Class before correction"]]
    assert [(each["Class"], each["Class before correction"]) for each in changed] == [("C2", "C9")]


def test_what_is_left_out_is_listed_last(row):
    study = recluster(row, replace(row.settings.tree, only_changed=True), (), SILENT)
    for name in ("Clusters", "Sequences"):
        last = records(study, name)[-1]
        assert (last["Cluster"], last["Name"], last["Hectares"]) == (None, "Unchanged", 1)


def test_compared_measures_have_a_column_for_each_date():
    study = sample_study()
    study = recluster(study, replace(study.settings.tree, measures=("density", "area")), (), SILENT)
    column = [each[f"Block area (m²), {study.dates[0]}"] for each in records(study, "Sequences")]
    assert sorted(column) == pytest.approx(sorted(study.histories.series[:, 0, 1]))


@pytest.mark.parametrize("language", ["en", "fr"])
def test_names_stay_text_in_a_workbook(row, tmp_path, language):
    edits = {row.typology.pruning[0]: Edit("=1+1")}
    study = replace(row, typology=replace(row.typology, edits=edits))
    zones = zones_of(bands_over(study, "=2+2", "<b>"), study)
    with writing_in(language):
        write_tables(study_tables(study, zones), tmp_path / "tables.xlsx")
    book = openpyxl.load_workbook(tmp_path / "tables.xlsx")
    cells = [cell for sheet in book for line in sheet.iter_rows() for cell in line]
    assert len(book.sheetnames) == 7
    assert {"=1+1", "=2+2", "<b>"} <= {cell.value for cell in cells}
    assert {cell.data_type for cell in cells} == {"s", "n"}


def test_the_wide_form_is_the_same_in_french_and_marks_gaps_as_r_does(row, tmp_path):
    with writing_in("fr"):
        write_wide(row, tmp_path / "wide.csv", SILENT)
    header, *lines = csv.reader((tmp_path / "wide.csv").read_text("utf-8-sig").splitlines())
    assert header[:5] == ["id", "y2000", "y2010", "y2020", "weight"]
    assert sorted(" ".join(line[1:5]) for line in lines) == [
        "C9 C3 C3 2",
        "C9 C9 C9 1",
        "C9 NA C1 1",
    ]


def test_pieces_carry_their_sequence_and_cluster(tmp_path):
    study = sample_study()
    for _ in range(2):
        write_pieces(study, tmp_path / "pieces.gpkg", SILENT)
    pieces = list(QgsVectorLayer(str(tmp_path / "pieces.gpkg")).getFeatures())
    for cluster in study.clusters:
        own = [piece for piece in pieces if piece["cluster"] == cluster.code]
        assert sum(piece.geometry().area() for piece in own) / 1e4 == pytest.approx(
            cluster.hectares
        )
        assert {piece["name"] for piece in own} == {cluster.name}
    assert all(p["sequence"].endswith(">" + p[f"class_{study.dates[-1]}"]) for p in pieces)


def test_exported_pieces_of_series_show_their_values(tmp_path):
    write_pieces(series_study([(1, 2.5), (7, None)]), tmp_path / "pieces.gpkg", SILENT)
    pieces = QgsVectorLayer(str(tmp_path / "pieces.gpkg")).getFeatures()
    assert sorted(piece["sequence"] for piece in pieces) == ["1>2.5", "7>-"]


def test_pieces_never_replace_a_file_that_holds_other_layers(row, tmp_path):
    save_study(row, tmp_path / "study.gpkg")
    with pytest.raises(StudyError, match="holds other layers"):
        write_pieces(row, tmp_path / "study.gpkg", SILENT)
    assert load_study(tmp_path / "study.gpkg").dates == row.dates


def test_the_graph_reads_back_whole(tmp_path):
    study = sample_study()
    write_graph(study, tmp_path / "graph.graphml", SILENT)
    graph = nx.read_graphml(tmp_path / "graph.graphml")
    assert graph.is_directed()
    shared = sum(hectares for *_, hectares in graph.edges(data="shared_hectares"))
    assert shared == pytest.approx(study.evolution.links.hectares.sum())
    links = evolution_graph(study).edges
    assert set(graph.edges) == {tuple(f"{date}_{block}" for date, block in link) for link in links}
    for block in records(study, "Blocks"):
        node = graph.nodes[f"{block['Date']}_{block['Block']}"]
        assert (node["class"], node.get("clusters", "")) == (
            block["Class"] or "-",
            block["Clusters"],
        )
    assert {"continuation", "split"} <= {kind for *_, kind in graph.edges(data="kind")}


@pytest.mark.parametrize("write", [write_graph, write_pieces, write_wide])
def test_a_cancelled_export_leaves_no_file(write, tmp_path):
    class Impatient(Listener):
        fraction = 0

        def report(self, stage, fraction):
            self.fraction = fraction

        def is_cancelled(self):
            return self.fraction > 0.6

    with pytest.raises(Cancelled):
        write(sample_study(), tmp_path / "file.gpkg", Progress(Impatient()))
    assert list(tmp_path.iterdir()) == []
