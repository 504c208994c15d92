from dataclasses import replace

import pytest
from qgis.core import QgsFeatureRequest
from qgis.PyQt.QtCore import QDate

from support.layers import box, layer_of
from support.projects import lausanne_layers, malta_layers, olemps_layers
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.inputs.layer_config import LayerConfig, layer_choices, use_of
from urban_fabric.core.inputs.proposal.guess import propose, propose_dates
from urban_fabric.core.inputs.proposal.layer_profile import profile_layer
from urban_fabric.core.inputs.proposal.sampling import sampler

LINE, SQUARE = "LineString(0 0, 9 9)", box(0, 0, 9, 9)


def profiled(layer, group=""):
    return replace(profile_layer(layer, group), sample=sampler(layer)(SILENT))


def guess(*layers):
    """Give the uses by layer name, and the dates."""
    profiles = [profiled(layer) for layer in layers]
    uses = propose(profiles)
    return {s.name: uses[s.layer_id] for s in profiles}, propose_dates(profiles, uses)


def lines(name, *fields):
    return layer_of(name, "LineString", [(LINE, *[None] * len(fields))], fields)


def polygons(name, fields=(), values=None):
    rows = values or [[None] * len(fields)] * 30
    return layer_of(name, "Polygon", [(SQUARE, *row) for row in rows], fields)


@pytest.mark.parametrize(
    ("make", "name", "role"),
    [
        (lines, "Roads", Role.NETWORK),
        (lines, "TronçonRoute", Role.NETWORK),
        (lines, "Voies ferrées", Role.NETWORK),
        (lines, "gis_osm_railways_free_1", Role.NETWORK),
        (lines, "buildings_and_all — streets", Role.NETWORK),
        (lines, "1956", Role.NETWORK),
        (lines, "gis_osm_waterways_free_1", Role.WATER),
        (lines, "TRONCON_HYDROGRAPHIQUE", Role.WATER),
        (lines, "Cours d'eau", Role.WATER),
        (lines, "Réseau hydrographique", Role.WATER),
        (lines, "LIGNE_ELECTRIQUE", None),
        (lines, "ROUTE_NUMEROTEE_OU_NOMMEE", None),
        (lines, "contours_2008", None),
        (lines, "Réseau d'eau potable", None),
        (polygons, "Bâtiments", Role.BUILDINGS),
        (polygons, "cadastre-12174-batiments", Role.BUILDINGS),
        (polygons, "gis_osm_buildings_a_free_1", Role.BUILDINGS),
        (polygons, "PLAN_D_EAU", Role.WATER),
        (polygons, "Îlots", Role.BLOCKS),
        (polygons, "Zone d'étude", Role.AREA),
        (polygons, "COMMUNE", None),
        (polygons, "CONSTRUCTION_SURFACIQUE", None),
        (polygons, "ZONE_DE_VEGETATION", None),
        (polygons, "BASSIN_VERSANT_TOPOGRAPHIQUE", None),
    ],
)
def test_a_name_tells_the_role(make, name, role):
    assert guess(make(name))[0][name].role is role


def test_fields_tell_the_role_where_the_name_does_not():
    uses, _ = guess(lines("export", "highway:string"), polygons("map", ["building:string"]))
    assert [use.role for use in uses.values()] == [Role.NETWORK, Role.BUILDINGS]


def test_olemps_is_dated_by_its_buildings(shared_data):
    uses, dates = guess(*olemps_layers(shared_data))
    assert uses == {
        "BATIMENT": LayerConfig(Role.BUILDINGS, start_field="DATE_APP"),
        "COMMUNE": LayerConfig(Role.AREA),
        "SURFACE_HYDROGRAPHIQUE": LayerConfig(Role.WATER),
        "TRONCON_DE_ROUTE": LayerConfig(Role.NETWORK),
        "TRONCON_DE_VOIE_FERREE": LayerConfig(Role.NETWORK),
    }
    assert dates == (1960, 1970, 1980, 1990, 2000, 2010, 2022)


def test_maltas_change_layers_are_left_aside(shared_data):
    uses, dates = guess(*malta_layers(shared_data))
    assert [(use.dates, use.fields) for use in uses.values() if use.role is Role.LABELLED] == [
        ((2006,), ("CODE_06",)),
        ((2012,), ("CODE_12",)),
        ((2018,), ("code_18",)),
        ((2024,), ("code_24",)),
    ]
    assert ["changed" in use.remark for use in uses.values() if use.role is None] == [True] * 3
    assert dates == (2006, 2012, 2018, 2024)


def test_lausannes_misleading_name_is_pointed_out(shared_data):
    area, first, second, third = guess(*lausanne_layers(shared_data))[0].values()
    assert (area, first, second) == (
        LayerConfig(Role.AREA),
        LayerConfig(Role.NETWORK, (1875,)),
        LayerConfig(Role.NETWORK, (1928,)),
    )
    assert "2025, 1974" in third.remark


def test_an_editions_year_does_not_date_layers_beside_dated_buildings():
    built = [[QDate(year, 1, 1), None] for year in range(1961, 2020)] + [[None, "2001"]]
    buildings = polygons("batiment_2022", ["date_d_apparition:date", "demolition:string"], built)
    uses, dates = guess(lines("routes_2022"), buildings)
    assert uses["routes_2022"] == LayerConfig(Role.NETWORK)
    assert uses["batiment_2022"] == LayerConfig(
        Role.BUILDINGS, (), "date_d_apparition", "demolition"
    )
    assert dates == (1960, 1970, 1980, 1990, 2000, 2010, 2019)


def test_several_editions_count_before_a_date_field():
    editions = [polygons(f"bati_{year}", ["DATE_APP:integer"], [[1950]]) for year in (2008, 2022)]
    uses, dates = guess(lines("routes"), *editions)
    assert (uses["bati_2008"], dates) == (LayerConfig(Role.BUILDINGS, (2008,)), (2008, 2022))


def test_a_field_of_placeholders_dates_nothing():
    uses, dates = guess(
        lines("roads"), polygons("buildings", ["year_built:integer"], [[0], [9999]])
    )
    assert (uses["buildings"], dates) == (LayerConfig(Role.BUILDINGS), ())


def test_a_group_dates_the_layers_in_it():
    profile = profiled(lines("roads"), group="Survey of 1956")
    assert propose([profile])[profile.layer_id].dates == (1956,)


def test_parcels_are_blocks_only_where_there_are_no_roads():
    parcels = polygons("parcelles_1956"), polygons("parcelles_2008")
    assert guess(*parcels)[0]["parcelles_1956"] == LayerConfig(Role.BLOCKS, (1956,))
    assert guess(*parcels, lines("roads"))[0]["parcelles_1956"] == LayerConfig()


def test_background_roads_do_not_displace_dated_land_use():
    atlas = [polygons(f"FR001_UA{year}", [f"code_{year}:string"]) for year in (2012, 2018)]
    uses, dates = guess(lines("roads"), *atlas)
    assert [use.role for use in uses.values()] == [None, Role.LABELLED, Role.LABELLED]
    assert dates == (2012, 2018)


def test_only_the_likeliest_area_is_proposed():
    few = [polygons(name, values=[[]]) for name in ("commune", "study area")]
    assert [use.role for use in guess(*few)[0].values()] == [None, Role.AREA]


def test_a_table_has_a_class_column_for_each_date():
    uses, _ = guess(polygons("ilots", ["classe_2008:string", "classe_1956:string"]))
    assert uses["ilots"] == LayerConfig(
        Role.LABELLED, (1956, 2008), fields=("classe_1956", "classe_2008")
    )


def test_yearly_figures_on_roads_or_an_area_do_not_displace_a_dated_town():
    counts = ["n_2015:integer", "n_2020:integer"]
    others = lines("roads", *counts), polygons("commune", counts, [[1, 2]])
    uses, _ = guess(*others, polygons("bati 1956"), polygons("bati 2008"))
    assert (uses["roads"], uses["commune"]) == (LayerConfig(Role.NETWORK), LayerConfig(Role.AREA))
    assert [use.role for use in guess(*others)[0].values()] == [Role.SERIES, None]


def test_undated_land_use_is_left_aside_beside_dated_maps():
    maps = [polygons(name, ["code:string"]) for name in ("clc90", "clc18", "osm_landuse")]
    assert [use.dates if use.role else None for use in guess(*maps)[0].values()] == [
        (1990,),
        (2018,),
        None,
    ]


def test_series_come_as_columns_or_as_rows():
    wide = polygons("communes", ["surf_2020:double", "pop1990:integer", "pop1999:integer"])
    assert guess(wide)[0]["communes"] == LayerConfig(
        Role.SERIES, (1990, 1999), fields=("pop1990", "pop1999")
    )
    rows = [[3 * n + i, f"d{n}", 1990 + i, n * i] for n in range(9) for i in range(3)]
    long = polygons("pop", ["id:integer", "name:string", "année:integer", "pop:integer"], rows)
    use = LayerConfig(Role.SERIES, start_field="année", fields=("pop",), key_field="name")
    assert guess(long) == ({"pop": use}, ())


@pytest.mark.parametrize(
    "use",
    [
        LayerConfig(Role.AREA),
        LayerConfig(Role.BUILDINGS, (), "from", "to"),
        LayerConfig(Role.BUILDINGS, (), "from", also=(Role.WATER,), kind_field="use"),
        LayerConfig(Role.LABELLED, (1956, 1966), fields=("a", "b")),
        LayerConfig(Role.SERIES, start_field="year", fields=("v",), key_field="k"),
    ],
)
def test_a_use_survives_being_spelt_out(use):
    assert use_of(layer_choices(use, "name", "id")) == use


def spaced(name, fields=(), values=lambda n: (), side=10, step=30, count=36):
    """Make squares in rows of six: houses by default, and parcels if they touch."""
    corners = ((n % 6 * step, n // 6 * step) for n in range(count))
    rows = [(box(x, y, x + side, y + side), *values(n)) for n, (x, y) in enumerate(corners)]
    return layer_of(name, "Polygon", rows, fields)


def anonymous(layer, name):
    copy = layer.materialize(QgsFeatureRequest())
    copy.setName(name)
    copy.dataProvider().renameAttributes({at: f"x{at}y" for at in range(len(layer.fields()))})
    copy.updateFields()
    return copy


def test_olemps_is_recognised_with_every_name_taken_away(shared_data):
    layers = olemps_layers(shared_data)
    uses, dates = guess(*map(anonymous, layers, ("alpha", "beta", "gamma", "delta", "omega")))
    named, _ = guess(*layers)
    assert [use.role for use in uses.values()] == [use.role for use in named.values()]
    start, kind = (f"x{layers[0].fields().indexOf(name)}y" for name in ("DATE_APP", "USAGE1"))
    assert (uses["alpha"].start_field, uses["alpha"].kind_field) == (start, kind)
    assert "Check that" in uses["alpha"].remark
    assert dates == (1950, 1960, 1970, 1980, 1990, 2000, 2010, 2016)  # Records go by name.


def test_years_in_any_language_date_buildings_but_ids_heights_and_records_do_not():
    fields = ["nr:integer", "kota:double", "wpis:string", "rok:integer"]
    layer = spaced(
        "budynki",
        fields,
        lambda n: (1800 + n, 1900.5 + n, f"{2005 + n % 15}-03-01", 1950 + n % 60),
        count=120,
    )
    use = guess(layer)[0]["budynki"]
    assert (use.role, use.start_field) == (Role.BUILDINGS, "rok")


def test_dated_polygons_that_tile_the_ground_are_parcels():
    layer = spaced("dzialki", ["rok:integer"], lambda n: [1950 + n % 9 * 5], side=30)
    assert guess(layer)[0]["dzialki"].role is Role.PARCELS


def test_shapes_alone_add_nothing_to_layers_that_are_known():
    assert guess(spaced("pools"))[0]["pools"].role is Role.BUILDINGS
    assert guess(spaced("pools"), spaced("buildings"))[0]["pools"].role is None


def test_known_codes_are_classes_under_any_name():
    maps = [
        spaced(f"mapa {year}", ["k:integer"], lambda n: [(112, 211)[n % 2]], side=300, step=300)
        for year in (2000, 2018)
    ]
    assert guess(*maps)[0]["mapa 2000"] == LayerConfig(Role.LABELLED, (2000,), fields=("k",))


def test_dates_come_from_the_whole_layer():
    rows = [(SQUARE, 1910 + n // 100) for n in range(10_700)]
    assert guess(layer_of("buildings", "Polygon", rows, ["built:integer"]))[1][-1] == 2016


@pytest.mark.parametrize(
    ("make", "kept", "repeated"),
    [
        (lines, "troncon_hydrographique", "cours_d_eau"),
        (lines, "RoadLink", "RoadTunnel"),
        (polygons, "Building", "BuildingPart"),
        (polygons, "A.ES.SDGC.BU.28900.building", "A.ES.SDGC.BU.28900.buildingpart"),
    ],
)
def test_layers_that_repeat_another_or_lie_underground_are_left_aside(make, kept, repeated):
    uses, _ = guess(make(kept), make(repeated))
    assert (bool(uses[kept].role), uses[repeated].role) == (True, None)
    assert uses[repeated].remark


def test_overture_and_ocs_ge_are_known_by_their_fields():
    uses, _ = guess(
        lines("a", "subtype:string", "connectors:string"), polygons("b", ["has_parts:boolean"])
    )
    assert [use.role for use in uses.values()] == [Role.NETWORK, Role.BUILDINGS]
    fields = ["code_cs:string", "code_us:string", "millesime:string"]
    cover = polygons("OCCUPATION_SOL", fields, [["CS1.1.1.1", "US5", "2021"]] * 30)
    use = LayerConfig(Role.LABELLED, (2021,), fields=("code_cs",))
    assert guess(cover)[0] == {"OCCUPATION_SOL": use}


def test_a_year_that_every_name_has_is_the_releases():
    maps = [polygons(f"cover_r2003_e{year}", ["class:string"]) for year in (1990, 2020)]
    assert guess(*maps)[1] == (1990, 2020)
