import pytest

from support.printed import reported, split_field
from urban_fabric.ui.report.credits import credit_line, public_name, public_text


@pytest.mark.parametrize(
    ("name", "public"),
    [
        ("Roads 1956", "Roads 1956"),
        ("Roads / railways", "Roads / railways"),
        ("Routes/voies ferrées", "Routes/voies ferrées"),
        (r"C:\Users\planner\Mes données\bâti.shp", "bâti.shp"),
        ("C:/Users/planner/bâti.shp", "bâti.shp"),
        (r"\\server\share\roads.gpkg|layername=roads|subset=a > 1", "roads.gpkg — roads"),
        ("/vsizip//data/town/clc.gdb.zip|layername=clc06", "clc.gdb.zip — clc06"),
        ("private/town hall/roads.shp", "roads.shp"),
        ("dbname='town' host=db.example.org password='secret' table=\"roads\"", ""),
        ("postgresql://planner:secret@db.example.org/town", ""),
        ("type=xyz&url=https://tiles.example.org/{z}/{x}/{y}.png", ""),
    ],
)
def test_a_layers_name_keeps_nothing_of_where_it_is(name, public):
    assert public_name(name) == public


@pytest.mark.parametrize(
    ("credit", "kept"),
    [
        ("© IGN, BD TOPO 2021, Licence Ouverte / Open Licence 2.0", True),
        ("© OpenStreetMap contributors, https://www.openstreetmap.org/copyright", True),
        ("Copied from D:\\town\\roads.shp", False),
        ("See /home/planner/licence.txt", False),
        ("https://maps.example.org/wms?apikey=secret", False),
        ("https://planner:secret@maps.example.org", False),
    ],
)
def test_a_credit_is_dropped_only_if_it_gives_something_away(credit, kept):
    assert public_text(credit) == (credit if kept else "")


def test_a_background_is_credited_once():
    study = reported(split_field(), sources="IGN · Roads")
    assert credit_line(study, ["Roads", "Photos", "Photos"]).startswith(
        "Sources: IGN · Roads · Photos. Made with"
    )
