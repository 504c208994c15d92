"""The proposed set-up, run on small inputs of kinds that once went wrong, and on real files."""

import shutil
from pathlib import Path

import pytest
from qgis.core import QgsProcessingException, QgsVectorLayer

from support.algorithms import changes, run, sequences
from support.layers import box, layer_of
from urban_fabric.core.blocks.land_take import Fate
from urban_fabric.core.geometry.qgs_geometry import HECTARE, from_wkb
from urban_fabric.core.store import load_study

CASES = Path(__file__).parents[2] / "cases"


@pytest.fixture
def output(tmp_path):
    return tmp_path / "study.gpkg"


@pytest.fixture
def case(output, tmp_path):
    def study(name, **parameters):
        # QGIS leaves its statistics beside a raster.
        folder = shutil.copytree(CASES / name, tmp_path / name)
        files = [str(file) for file in sorted(folder.iterdir()) if file.suffix != ".prj"]
        run("fromlayers", output, LAYERS=files, **parameters)
        return load_study(output)

    return study


def buildings(study):
    return [study.blocks.stock.standing(survey).sum() for survey in range(len(study.dates))]


def hectares(study):
    return from_wkb(study.blocks.area).area() / HECTARE


def changed(output):
    return sum(row[1] for row in changes(output).values())


def test_the_end_of_the_works_is_no_demolition(case):
    study = case("construction-end-read-as-demolition", DATES="1960, 1980, 2000, 2020")
    assert buildings(study) == [0, 8, 24, 32]


def test_urban_atlas_is_read_by_its_codes(case):
    assert case("urban-atlas-label-field").nomenclature.key == "urban_atlas"


def test_a_finer_nomenclature_is_no_change(output):
    def atlas(year, *codes):
        rows = [(box(100 * n, 0, 100 * n + 100, 100), code) for n, code in enumerate(codes)]
        return layer_of(f"UA{year}", "Polygon", rows, [f"code_{year}:string"])

    maps = atlas(2006, "20000", "30000", "11100"), atlas(2012, "23000", "31000", "12100")
    run("fromlayers", output, LAYERS=list(maps))
    assert list(changes(output)) == ["11100>12100"]


def test_columns_may_have_years_of_two_digits(case):
    assert case("column-per-short-year").dates == (1982, 1990, 1999, 2008, 2017)


def test_a_number_in_a_layer_for_each_date_is_a_series(case):
    study = case("numbers-in-a-layer-per-date")
    assert (study.settings.tree.measures, study.histories.series.shape) == (("value",), (25, 3, 1))


def test_an_openstreetmap_file_needs_no_filter(case):
    study = case("osm-file-as-downloaded", DATES="1970, 2000, 2020")
    assert (buildings(study), len(study.blocks.surveys[-1].blocks)) == ([8, 24, 32], 4)


def test_an_openstreetmap_file_needs_no_filter_in_fromtopography_either(output):
    file = CASES / "osm-file-as-downloaded" / "town.osm"
    layers = {"NETWORKS": "lines", "BUILDINGS": "multipolygons"}
    layers = {key: [f"{file}|layername={name}"] for key, name in layers.items()}
    run("fromtopography", output, **layers, START_FIELD="start_date", DATES="1970, 2020")
    assert buildings(load_study(output)) == [8, 32]


def test_a_list_of_footpaths_or_of_tunnels_cuts_nothing(case):
    assert len(case("osmnx-list-values", DATES="2000, 2020").blocks.outlines) == 1


def test_parcels_are_open_until_their_year(case, output):
    study = case("parcels-with-year-built")
    assert changed(output) == pytest.approx(2.52)
    take = study.land_take
    taken = [
        take.ground.areas[take.fates == fate].sum() for fate in (Fate.EXTENSION, Fate.OUTLYING)
    ]
    assert taken == pytest.approx([21_000, 4_200])


def test_stacked_parcels_count_once_and_their_use_is_their_class(output):
    rows = [
        *((box(0, 0, 100, 100), year, "Condo") for year in (1995, 1980, None)),
        (box(100, 0, 200, 100), 2005, "Shop"),
        (box(200, 0, 300, 100), 2005, None),
        (box(300, 0, 400, 100), 0, "Vacant"),
    ]
    layer = layer_of("tax lots", "Polygon", rows, ["YearBuilt:integer", "LandUse:string"])
    log = run("fromlayers", output, LAYERS=[layer], DATES="1990, 2010")
    assert {key: row[:2] for key, row in sequences(output).items()} == dict.fromkeys(
        ("Condo>Condo", "unbuilt>Shop", "unbuilt>built", "unbuilt>unbuilt"), (1, 1)
    )
    assert "2 further copies" in log
    assert "1 of 4 parcels has no year" in log


def test_the_smaller_polygon_wins_an_overlap(case, output):
    case("overlapping-cadastre-refused")
    found = {key: row[1] for key, row in sequences(output).items()}
    assert found == pytest.approx({"built>built": 0.04, "field>field": 1, "garden>garden": 0.96})


def test_rasters_give_only_the_histories_of_their_cells(case, output):
    case("land-cover-rasters")
    assert (changed(output), len(sequences(output))) == (pytest.approx(48.5), 15)


def test_stray_lines_do_not_enlarge_the_area(case):
    assert hectares(case("stray-line-inflates-study-area")) == pytest.approx(4, rel=0.05)


def test_layers_that_make_no_study_each_get_their_reason(output):
    layers = [
        layer_of("trees", "Point", ["Point(0 0)"]),
        layer_of("a", "Polygon", [box(0, 0, 9, 9)]),
    ]
    with pytest.raises(QgsProcessingException, match=r"(?s)trees: It holds no.*a: It could be"):
        run("fromlayers", output, LAYERS=layers)
    with pytest.raises(QgsProcessingException, match=r"absent\.shp” cannot be read"):
        run("fromlayers", output, LAYERS=["absent.shp"])


def test_delft_as_downloaded(output, shared_data):
    run("fromlayers", output, LAYERS=[str(shared_data / "delft" / "tudelft.osm.pbf")])
    study = load_study(output)
    assert hectares(study) == pytest.approx(236, rel=0.1)
    assert buildings(study)[-1] > 3400 > 5 * buildings(study)[0]
    assert 200 < len(study.blocks.surveys[-1].blocks) < 600


def test_narva_as_downloaded(output, shared_data):
    run("fromlayers", output, LAYERS=list(map(str, (shared_data / "narva").glob("*.zip"))))
    study = load_study(output)
    assert (study.nomenclature.key, study.dates) == ("urban_atlas", (2012, 2018))


def test_loaded_sublayers_serve_as_their_file_does(output):
    file = CASES / "osm-file-as-downloaded" / "town.osm"
    layers = [QgsVectorLayer(f"{file}|layername={n}", n) for n in ("lines", "multipolygons")]
    run("fromlayers", output, LAYERS=layers)
    assert buildings(load_study(output))[-1] == 32
