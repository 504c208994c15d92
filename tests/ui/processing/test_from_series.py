import pytest
from qgis.core import QgsProcessingException, QgsVectorLayer

from support.algorithms import run
from support.layers import box, layer_of
from urban_fabric.core.store import load_study

SERIES = [(1, 5, 9), (9, 5, 1), (1, None, 10), (10, 4, 1)]
PLACES = [box(100 * n, 0, 100 * n + 100, 100) for n in range(4)]


def wide(*names):
    rows = [(place, *values) for place, values in zip(PLACES, SERIES)]
    return layer_of("districts", "Polygon", rows, [f"{name}:double" for name in names])


def groups(path):
    """Number the places' clusters from west to east."""
    layer = QgsVectorLayer(f"{path}|layername=blocks_{load_study(path).dates[0]}")
    places = sorted(
        layer.getFeatures(), key=lambda place: place.geometry().centroid().asPoint().x()
    )
    codes = [place["clusters"] for place in places]
    return [codes.index(code) for code in codes]


@pytest.mark.parametrize(
    ("names", "given", "dates"),
    [
        (("p1990", "p1999", "p2010"), "", (1990, 1999, 2010)),
        (("a", "b", "c"), "2001, 2002, 2003", (2001, 2002, 2003)),
        (("a", "b", "c"), "", (1, 2, 3)),
    ],
)
def test_columns_are_clustered_by_their_shape(tmp_path, names, given, dates):
    path, fields = tmp_path / "study.gpkg", ", ".join(names).upper()
    run("fromseries", path, INPUT=wide(*names), VALUE_FIELDS=fields, DATES=given, CLUSTERS=2)
    assert (groups(path), load_study(path).dates) == ([0, 1, 0, 1], dates)


@pytest.mark.parametrize("key", ["name", ""])
def test_a_long_table_gives_the_same_clusters(tmp_path, key):
    rows = [
        (place, f"d{n}", 2000 + step, value)
        for n, (place, values) in enumerate(zip(PLACES, SERIES))
        for step, value in enumerate(values)
        if value
    ]
    table = layer_of("long", "Polygon", rows, ["name:string", "year:integer", "pop:double"])
    fields = {"VALUE_FIELDS": "pop", "DATE_FIELD": "year", "KEY_FIELD": key}
    run("fromseries", tmp_path / "study.gpkg", INPUT=table, CLUSTERS=2, **fields)
    assert groups(tmp_path / "study.gpkg") == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"VALUE_FIELDS": "a"}, "“districts” make no series"),
        ({"VALUE_FIELDS": "a, z"}, "“districts” has no field “z”"),
        ({"VALUE_FIELDS": "a, b, c", "DATES": "2000, 2000, 2001"}, "2000"),
    ],
)
def test_wrong_fields_are_explained(tmp_path, parameters, message):
    with pytest.raises(QgsProcessingException, match=message):
        run("fromseries", tmp_path / "study.gpkg", INPUT=wide("a", "b", "c"), **parameters)
    assert list(tmp_path.iterdir()) == []


def named(*names):
    return layer_of("districts", "Polygon", list(zip(PLACES, names)), ["Name:string"])


def test_a_spreadsheet_is_joined_to_its_places_however_it_spells_them(tmp_path):
    table, path = tmp_path / "people.csv", tmp_path / "study.gpkg"
    rows = ("Population", "", "name;1990;1999;2010", "ETANG;1,5;5;9", "1002;9;5;1", "c;1;;10")
    table.write_text("\n".join((*rows, "d;10;4;1", "Elsewhere;1;1;1")), encoding="utf-8-sig")
    given = {"INPUT": named("Étang", "01002", " C", "d"), "TABLE": str(table), "CLUSTERS": 2}
    assert "match no place: Elsewhere" in run("fromseries", path, KEY_FIELD="name", **given)
    assert (groups(path), load_study(path).dates) == ([0, 1, 0, 1], (1990, 1999, 2010))
    assert "1.5>5>9" in load_study(path).clustering.texts
    with pytest.raises(QgsProcessingException, match="no classes, which TraMineR needs"):
        run("tables", tmp_path / "t.xlsx", STUDY=str(path), TRAMINER=str(tmp_path / "t.csv"))
    with pytest.raises(QgsProcessingException, match="No field of “districts”"):
        run("fromseries", path, **given)
    with pytest.raises(QgsProcessingException, match=r"No name of “people\.csv”.* ETANG"):
        run("fromseries", path, KEY_FIELD="name", **{**given, "INPUT": named("x", "y")})
