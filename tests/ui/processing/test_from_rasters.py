"""Rasters, through `fromlayers`."""

from collections import Counter

import numpy as np
import pytest
from osgeo import gdal, ogr
from qgis.core import (
    QgsPalettedRasterRenderer,
    QgsProcessingException,
    QgsRasterRange,
    QgsSingleBandGrayRenderer,
)
from qgis.PyQt.QtGui import QColor

from support.algorithms import changes, run, sequences
from support.layers import X0, Y0, box, layer_of
from support.narrow import narrow
from support.rasters import raster
from urban_fabric.core.blocks.raster import grid, ground
from urban_fabric.core.store import load_study

BEFORE, AFTER = [[1, 1, 2], [1, 0, 2]], [[1, 2, 2], [0, 0, 2]]


@pytest.fixture
def study(tmp_path):
    def hectares(*layers, **parameters):
        hectares.log = run("fromlayers", hectares.path, LAYERS=list(layers), **parameters)
        return {key: round(row[1], 2) for key, row in sequences(hectares.path).items()}

    hectares.path = tmp_path / "study.gpkg"
    return hectares


@pytest.fixture
def maps(tmp_path):
    def write(*dates, **options):
        named = zip((2000, 2010, 2020), dates)
        return [raster(tmp_path / f"cover_{year}.tif", cells, **options) for year, cells in named]

    return write


def paths(layers):
    """A failed run's layers outlive QGIS, which a raster cannot do without a crash."""
    return [layer.source() for layer in layers]


def test_cells_are_compared_exactly(study, maps):
    cells = np.random.default_rng(1).integers(1, 4, (3, 30, 40))
    counts = Counter(">".join(map(str, history)) for history in cells.reshape(3, -1).T)
    assert study(*maps(*cells, cell=10)) == pytest.approx({k: n / 100 for k, n in counts.items()})


def test_no_index_is_multiplied_in_the_default_integer(study, maps, monkeypatch):
    layers = maps(*np.random.default_rng(1).integers(1, 4, (2, 110, 110)))
    expected = study(*layers)
    narrow(monkeypatch)
    assert study(*layers) == expected


def test_no_data_is_no_class_whether_the_file_or_the_user_declares_it(study, maps):
    expected = {"1>1": 1, "1>2": 1, "2>2": 2, "1>-": 1}
    assert study(*maps(BEFORE, AFTER, no_data=0)) == expected
    layers = maps(BEFORE, AFTER)
    for layer in layers:
        layer.dataProvider().setUserNoDataValue(1, [QgsRasterRange(0, 0)])
    assert study(*layers) == expected


def test_a_raster_that_has_changed_is_read_anew(study, maps):
    study(*maps([[1, 1]], [[1, 2]]))
    assert study(*maps([[1, 1]], [[2, 2]])) == {"1>2": 2}


def test_each_band_may_be_a_date(study, tmp_path):
    def describe(band, index):
        band.SetDescription(f"cover {1990 + 10 * index}")

    bands = [[1, 1]], [[1, 2]], [[2, 2]]
    layer = raster(tmp_path / "cover.tif", *bands, kind="u1", prepare=describe)
    assert study(layer) == {"1>1>2": 1, "1>2>2": 1}
    assert load_study(study.path).dates == (1990, 2000, 2010)


def test_bands_with_no_year_take_the_dates_in_order(study, tmp_path):
    path = raster(tmp_path / "cover.tif", [[1, 1]], [[1, 2]]).source()
    with pytest.raises(QgsProcessingException, match="“cover” has no date"):
        study(path)
    assert study(path, DATES="2020, 2000") == {"1>1": 1, "2>1": 1}


def test_the_palette_and_the_attribute_table_name_and_colour_the_classes(study, maps):
    def label(band, _index):
        palette, table = gdal.ColorTable(), gdal.RasterAttributeTable()
        table.CreateColumn("Value", gdal.GFT_Integer, gdal.GFU_Generic)
        table.CreateColumn("Cover", gdal.GFT_String, gdal.GFU_Generic)
        for row, (name, colour) in enumerate((("Woods {1}", (0, 99, 0)), ("Urban", (255, 0, 0)))):
            palette.SetColorEntry(row + 1, colour)
            table.SetValueAsInt(row, 0, row + 1)
            table.SetValueAsString(row, 1, name)
        band.SetColorTable(palette)
        band.SetDefaultRAT(table)

    layers = maps(BEFORE, AFTER, no_data=0, kind="u1", prepare=label)
    for layer in layers:
        layer.setRenderer(QgsSingleBandGrayRenderer(layer.dataProvider(), 1))
    study(*layers)
    saved = load_study(study.path)
    classes = [(each.name, each.colour) for each in saved.nomenclature.classes.values()]
    assert classes == [("Woods {1}", "#006300"), ("Urban", "#ff0000")]
    assert (saved.nomenclature.artificial, bool(saved.land_take)) == ({"2"}, True)


def test_the_layers_style_names_and_colours_the_classes(study, maps):
    layers = maps([[1, 1]], [[1, 2]])
    entries = [QgsPalettedRasterRenderer.Class(2, QColor("#123456"), "Lake")]
    layers[1].setRenderer(QgsPalettedRasterRenderer(layers[1].dataProvider(), 1, entries))
    study(*layers)
    plain, styled = load_study(study.path).nomenclature.classes.values()
    assert (plain.name, styled.name, styled.colour) == ("Class 1", "Lake", "#123456")


def test_an_attribute_table_of_arcgis_names_the_classes(study, maps):
    layers = maps([[1, 1]], [[1, 2]])
    table = ogr.GetDriverByName("ESRI Shapefile").CreateDataSource(layers[1].source() + ".vat.dbf")
    rows = table.CreateLayer("vat", geom_type=ogr.wkbNone)
    rows.CreateFields([ogr.FieldDefn("Value", ogr.OFTInteger), ogr.FieldDefn("LABEL")])
    row = ogr.Feature(rows.GetLayerDefn())
    row["Value"], row["LABEL"] = 2, "Lake"
    rows.CreateFeature(row)
    del rows, table
    study(*layers)
    assert load_study(study.path).nomenclature.classes["2"].name == "Lake"


def test_a_finer_and_wider_raster_is_brought_to_the_coarser_grid(study, tmp_path):
    fine = np.kron([[3, 1, 2, 2], [3, 1, 1, 2]], np.ones((4, 4), int))
    fine[2, 6] = 2
    old = raster(tmp_path / "a_2000.tif", [[1, 1, 2], [1, 1, 2]])
    new = raster(tmp_path / "a_2020.tif", fine, cell=25, corner=(X0 - 100, Y0))
    assert study(old, new) == {"1>1": 3, "1>2": 1, "2>2": 2}
    assert "a_2020: Its cells were brought to the study’s grid of 100 m" in study.log


def test_a_raster_that_was_reprojected_with_an_alpha_band_is_compared(study, tmp_path):
    cells = np.kron([[1, 2]], np.ones((40, 20), int))
    old = raster(tmp_path / "a_2000.tif", cells, kind="u1")
    fine = raster(
        tmp_path / "fine.tif", np.kron(cells, np.ones((3, 3), int)), cell=100 / 3, kind="u1"
    )
    new = str(tmp_path / "a_2020.tif")
    gdal.Warp(new, fine.source(), dstSRS="EPSG:3035", dstAlpha=True)
    assert study(old, new) == pytest.approx({"1>1": 800, "2>2": 800}, rel=0.002)


def test_an_alpha_band_hides_cells(study, maps, tmp_path):
    def see_through(band, index):
        band.SetColorInterpretation((gdal.GCI_GrayIndex, gdal.GCI_AlphaBand)[index])

    new = raster(tmp_path / "b_2020.tif", [[2, 0]], [[255, 0]], kind="u1", prepare=see_through)
    assert study(*maps([[1, 1]]), new) == {"1>2": 1, "1>-": 1}


def test_a_grid_in_degrees_gives_true_hectares(study, maps):
    found = study(*maps([[1, 1]], [[1, 2]], cell=0.01, corner=(3, 45), crs="EPSG:4326"))
    assert found == pytest.approx({"1>1": 87.6, "1>2": 87.6}, rel=0.003)


def test_a_study_area_keeps_the_cells_whose_centres_it_holds(study, maps):
    area = layer_of("town", "Polygon", ["Polygon((90 0, 300 0, 300 200, 230 200, 90 60, 90 0))"])
    assert study(*maps([[1] * 3] * 2, [[2] * 3] * 2), AREA=area) == {"1>2": 3}


@pytest.mark.parametrize("no_data", [None, 0])
def test_a_raster_of_years_is_open_until_each_cells_year(study, tmp_path, no_data):
    layer = raster(tmp_path / "wsf.tif", [[1985, 1999, 2010, 0]], no_data=no_data)
    found = study(layer, DATES="1990, 2005")
    assert found == {"built>built": 1, "unbuilt>built": 1, "unbuilt>unbuilt": 2}


def test_too_many_cells_are_refused_unless_the_area_is_smaller(study, maps, monkeypatch):
    monkeypatch.setattr(grid, "MAX_CELLS", 5)
    layers = paths(maps(BEFORE, AFTER))
    with pytest.raises(QgsProcessingException, match=r"6 cells of “cover_2000”.* limit is 5"):
        study(*layers)
    assert study(*layers, AREA=layer_of("town", "Polygon", [box(200, 0, 300, 200)])) == {"2>2": 2}


def test_patches_that_would_fill_the_memory_are_refused(study, maps, monkeypatch):
    monkeypatch.setattr(ground, "_BYTES_PER_EDGE", 1e15)
    layers = paths(maps(BEFORE, AFTER))
    with pytest.raises(QgsProcessingException, match=r"GB of memory.*Sieve"):
        study(*layers)


def test_measures_are_no_classes(study, maps):
    layers = paths(maps([[0.5, 0.7]], [[0.1, 0.2]], kind="f4"))
    with pytest.raises(QgsProcessingException, match="cover_2000: Its cells are colours or meas"):
        study(*layers)


def test_rasters_that_were_polygonised_give_the_same_study(study, maps, tmp_path):
    random = np.random.default_rng(2)
    layers, files = maps(*random.choice([1, 2, 3], (3, 30, 30), p=[0.8, 0.1, 0.1]), cell=25), []
    for layer in layers:
        files.append(str(tmp_path / f"{layer.name()}.shp"))
        cells = gdal.Open(layer.source())
        file = ogr.GetDriverByName("ESRI Shapefile").CreateDataSource(files[-1])
        polygons = file.CreateLayer("a", cells.GetSpatialRef(), ogr.wkbPolygon)
        polygons.CreateField(ogr.FieldDefn("DN", ogr.OFTInteger))
        gdal.Polygonize(cells.GetRasterBand(1), None, polygons, 0)
        del polygons, file
    assert study(*files) == pytest.approx(study(*layers), abs=0.011)


def test_ben_cat(study, shared_data):
    assert len(study(*map(str, (shared_data / "bencat").glob("*.tif")))) == 40
    assert sum(row[1] for row in changes(study.path).values()) == pytest.approx(17_503.25)
