import pytest
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsDistanceArea,
    QgsFeature,
    QgsGeometry,
    QgsVectorLayer,
)

from support.blocks import build, counts, line, polygons, roads, sizes, square_area, use
from support.layers import X0, Y0, box, layer_of
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.findings import Kind
from urban_fabric.core.geometry.qgs_geometry import from_wkb
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.inputs.way_filters import KEEP_ALL, leave_out_presets

ACROSS, UP = line(0, 100, 200, 100), line(50, 0, 50, 200)


def tile(*uses):
    return build(square_area(), *uses, dates=(1, 2))


@pytest.mark.parametrize(
    ("field", "above", "below"),
    [
        ("pos_sol:integer", 1, -1),
        ("POS_SOL:string", "Gué ou radier", "-2"),
        ("position_par_rapport_au_sol:string", "0", "-1"),
        ("FRANCHISST:string", "Pont", "Tunnel"),
        ("tunnel:string", None, "yes"),
        ("tunnel:string", "no", "culvert"),
        ("tunnel:string", "F", "T"),
        ("Tunnel:integer", 0, 1),
        ("tunnel:boolean", False, True),
        ("pos_sol:integer", -9999, -1),
        ("position_p:string", "1", "-1"),
        *(("tunnel:string", no, "Oui") for no in ("NULL", "nan", "NA", "nein", "unknown", "0.0")),
        ("tunnel:string", "-", "['yes']"),
        ("tunnel:string", "", "['yes', 'building_passage']"),
        (
            "road_flags:string",
            '[{"values": ["is_tunnel"], "between": [0.1, 0.2]}]',
            '[{"values": ["is_tunnel"], "between": null}]',
        ),
        ("other_tags:string", '"bridge"=>"yes","tunnel"=>"no"', '"layer"=>"-1","tunnel"=>"yes"'),
    ],
)
def test_tunnels_cut_nothing_and_bridges_do(field, above, below):
    blocks = tile(roads((ACROSS, above), (UP, below), fields=[field]))
    assert (sizes(blocks), counts(blocks, Kind.TUNNELS)) == ([20000, 20000], [1])
    assert from_wkb(blocks.findings[0].places).length() == 200


@pytest.mark.parametrize(
    ("field", "built", "unbuilt"),
    [
        ("highway", "residential", "proposed"),
        ("railway", "disused", "razed"),
        ("highway", "primary", "dismantled"),
        ("ETAT", "En service", "En projet"),
        ("nature", "Chemin", "Bac ou liaison maritime"),
        ("other_tags", '"route"=>"road"', '"route"=>"ferry"'),
    ],
)
def test_planned_ways_and_ferry_routes_cut_nothing(field, built, unbuilt):
    blocks = tile(roads((ACROSS, built), (UP, unbuilt), fields=[f"{field}:string"]))
    assert (sizes(blocks), counts(blocks, Kind.UNBUILT)) == ([20000, 20000], [1])


def test_degrees_that_are_taken_for_metres_are_blamed_on_the_crs():
    layer = layer_of("lanes", "LineString", [line(2.5, 44.3, 2.6, 44.3, 2.6, 44.4)], origin=(0, 0))
    with pytest.raises(StudyError, match="“lanes” do not fit its CRS"):
        build(use(layer, Role.NETWORK), dates=(1, 2))


def test_a_missing_field_is_refused_with_those_that_exist():
    with pytest.raises(StudyError, match=r"one of its fields\.\nAvailable: name\.$"):
        tile(roads((ACROSS, "a"), fields=["name:string"], start_field="built"))


def test_an_expression_for_tunnels_replaces_the_usual_fields():
    fields = ["tunnel:string", "depth:double"]
    blocks = tile(roads((ACROSS, "yes", 0), (UP, "no", 9), fields=fields, tunnels="DEPTH > 5"))
    assert sizes(blocks) == [20000, 20000]


@pytest.mark.parametrize(
    ("field", "kinds"),
    [
        ("NATURE", ("Route à 1 chaussée", "Sentier", "Chemin")),
        ("highway", ("residential", "footway", "service")),
        ("fclass", (None, "steps", "track_grade2")),
    ],
)
def test_presets_leave_out_footpaths_and_service_ways(field, kinds):
    rows = list(zip((ACROSS, UP, line(150, 0, 150, 200)), kinds))
    presets = leave_out_presets(roads(fields=[f"{field}:string"])[0].fields())
    runs = [tile(roads(*rows, fields=[f"{field}:string"], leave_out=text)) for _, text in presets]
    assert [counts(blocks, Kind.LEFT_OUT) for blocks in runs] == [[1], [1], [2]]
    assert [len(sizes(blocks)) for blocks in runs] == [4, 4, 2]


@pytest.mark.parametrize(
    ("field", "street", "path"),
    [
        ("highway:string", "['residential', 'steps']", "['footway', 'steps']"),
        ("highway:string[]", ["residential", "steps"], ["footway", "steps"]),
        ("fclass:string", "residential", "service"),
    ],
)
def test_openstreetmaps_minor_ways_cut_nothing_unless_asked_to(field, street, path):
    rows = (ACROSS, street), (UP, path)
    blocks = tile(roads(*rows, fields=[field]))
    assert (sizes(blocks), counts(blocks, Kind.MINOR_WAYS)) == ([20000, 20000], [1])
    assert len(sizes(tile(roads(*rows, fields=[field], leave_out=KEEP_ALL)))) == 4


def test_planned_buildings_do_not_count():
    rows = (box(10, 10, 20, 20), "En service"), (box(40, 10, 50, 20), "En projet")
    blocks = tile(roads(ACROSS), polygons(Role.BUILDINGS, *rows, fields=["ETAT:string"]))
    assert (len(blocks.stock), counts(blocks, Kind.PLANNED_BUILDINGS)) == (1, [1])


def test_a_layer_of_another_source_has_no_preset():
    assert leave_out_presets(["name"]) == []


def test_an_expression_may_use_the_geometry():
    assert (
        len(sizes(tile(roads(ACROSS, line(50, 0, 50, 100), leave_out="length($geometry) < 150"))))
        == 2
    )


def test_a_filter_is_respected():
    layer, choice = roads((ACROSS, 1), (UP, 2), fields=["kind:integer"])
    layer.setSubsetString("kind = 1")
    assert sizes(tile((layer, choice))) == [20000, 20000]


def test_unsaved_edits_are_respected():
    layer, choice = roads(ACROSS)
    feature, geometry = QgsFeature(), QgsGeometry.fromWkt(UP)
    geometry.translate(X0, Y0)
    feature.setGeometry(geometry)
    layer.startEditing()
    layer.deleteFeature(1)
    layer.addFeature(feature)
    assert sizes(tile((layer, choice))) == [10000, 30000]
    assert layer.isModified()


def test_the_study_area_may_be_a_selection():
    area = polygons(Role.AREA, box(0, 0, 80, 200), box(80, 0, 200, 200), selected_only=True)
    with pytest.raises(StudyError, match="Nothing is selected"):
        build(area, roads(ACROSS), dates=(1, 2))
    area[0].selectByIds([1])
    assert sizes(build(area, roads(ACROSS), dates=(1, 2))) == [8000, 8000]


def test_only_the_ground_near_the_study_area_is_read_from_a_wide_layer():
    rows = (box(10, 10, 20, 20), None), (box(9000, 9000, 9010, 9010), None)
    houses = polygons(Role.BUILDINGS, *rows, fields=["built:integer"], start_field="built")
    assert counts(tile(roads(ACROSS), houses), Kind.UNDATED) == [1]


def test_a_wide_layer_with_nothing_near_is_harmless_beside_others():
    far = line(5000, 5000, 9000, 9000)
    assert (
        len(sizes(tile(roads(ACROSS), roads(far), polygons(Role.WATER, box(5e3, 5e3, 9e3, 9e3)))))
        == 2
    )


def test_invalid_and_null_geometries_are_mended_and_counted():
    bow_tie, flat = "Polygon((10 10, 30 30, 30 10, 10 30, 10 10))", "Polygon((5 5, 9 5, 7 5, 5 5))"
    blocks = tile(roads(ACROSS), polygons(Role.BUILDINGS, bow_tie, "", flat, box(50, 50, 60, 60)))
    assert (counts(blocks, Kind.REPAIRED), counts(blocks, Kind.NO_GEOMETRY)) == ([1], [2])
    measures = blocks.surveys[0].measures
    assert (measures["density"] * measures["area"]).sum() == pytest.approx(300, abs=0.1)


def test_curves_with_z_and_m_cut_blocks():
    arc = "CompoundCurveZM(CircularStringZM(50 0 1 2, 100 50 1 2, 150 0 1 2))"
    blocks = tile(use(layer_of("arc", "CompoundCurveZM", [arc]), Role.NETWORK))
    assert sizes(blocks)[0] == pytest.approx(3927, abs=2)


@pytest.mark.parametrize(
    ("crs", "origin", "side", "kept"),
    [
        ("EPSG:2154", (700_000, 6_300_000), 500, True),
        ("EPSG:2154", (1_200_000, 6_050_000), 500, False),
        ("EPSG:4326", (18.4, -33.9), 0.01, False),
        ("EPSG:4326", (-10, 36), 20, False),
        ("EPSG:3857", (1_100_000, 8_400_000), 1000, False),
        ("EPSG:3857", (0, 0), 1000, False),
        ("PROJ:+proj=utm +zone=18 +datum=WGS84 +units=us-ft", (1.9e6, 1.48e7), 2000, False),
    ],
)
def test_areas_are_true_in_any_crs(crs, origin, side, kept):
    square = QgsGeometry.fromWkt(box(0, 0, side, side)).densifyByCount(50).asWkt()
    layer = layer_of("blocks", "Polygon", [square], crs=crs, origin=origin)
    blocks = build(use(layer, Role.BLOCKS), dates=(1, 2))
    ruler = QgsDistanceArea()
    ruler.setSourceCrs(layer.crs(), QgsCoordinateTransformContext())
    ruler.setEllipsoid("EPSG:7030")
    assert sizes(blocks) == pytest.approx([ruler.measureArea(layer.getGeometry(1))], rel=0.004)
    assert (QgsCoordinateReferenceSystem.fromWkt(blocks.crs) == layer.crs()) is kept


def test_metres_in_a_layer_that_claims_degrees_are_refused():
    layer = layer_of("streets", "LineString", [ACROSS, UP], crs="EPSG:4326")
    for others in ([], [square_area()]):
        with pytest.raises(StudyError, match="“streets” do not fit its CRS"):
            build(use(layer, Role.NETWORK), *others, dates=(1, 2))


def test_a_layer_with_no_crs_no_geometry_or_no_file_is_refused(tmp_path):
    bare = roads(ACROSS)[0]
    bare.setCrs(QgsCoordinateReferenceSystem())
    table = QgsVectorLayer("None?field=a:integer", "table", "memory")
    lost = QgsVectorLayer(str(tmp_path / "lost.shp"), "lost")
    for layer, cause in (bare, "no coordinate"), (table, "no geometry"), (lost, "cannot be read"):
        with pytest.raises(StudyError, match=f"“{layer.name()}”.*{cause}"):
            tile(use(layer, Role.NETWORK))
