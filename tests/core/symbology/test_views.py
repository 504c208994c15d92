"""Each block's swatch, against the clusters of the paths through it."""

from dataclasses import replace

import pytest
from qgis.PyQt.QtGui import QColor

from support.blocks import polygons
from support.layers import box
from support.studies import published_study, strips, study_of
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.study.settings import TreeSettings
from urban_fabric.core.study.typology import Edit, edit_cluster
from urban_fabric.core.symbology.views import paint_clusters, paint_focus


def looks(study, symbology, survey):
    swatch_of = dict(zip(symbology.values[survey], symbology.swatch_of[survey]))
    values = {
        "leaf_set": study.clustering.set_of_block[survey],
        "block": study.blocks.surveys[survey].blocks,
    }
    return [symbology.swatches[swatch_of[value]].colours for value in values[symbology.field]]


def clusters_through(study, survey):
    rows = study.histories.of_block[survey]
    return [sorted(set(study.cluster_of_history[row.indices])) for row in rows]


@pytest.mark.parametrize("count", [1, 2, 8, 99])
def test_with_equal_stripes_a_block_has_the_colour_of_each_cluster_that_it_is_in(count):
    study = published_study().pruned(cut_into(published_study().tree, count))
    colours, symbology = [cluster.colour for cluster in study.clusters], paint_clusters(study)
    for survey in range(len(study.dates)):
        expected = [tuple(colours[c] for c in each) for each in clusters_through(study, survey)]
        assert looks(study, symbology, survey) == expected


def test_the_legend_lists_the_clusters_and_explains_stripes_once():
    study = published_study()
    *clusters, key = [swatch for swatch in paint_clusters(study).swatches if swatch.in_legend]
    assert [swatch.colours for swatch in clusters] == [(c.colour,) for c in study.clusters]
    assert key.label.startswith("Stripes")
    assert len(key.colours) > 1


def test_a_hidden_cluster_leaves_the_map_and_the_legend():
    study = published_study()
    hidden = study.clusters[0]
    typology = edit_cluster(study.typology, hidden.node, Edit(hidden=True))
    symbology = paint_clusters(replace(study, typology=typology))
    assert all(hidden.colour not in swatch.colours for swatch in symbology.swatches)
    assert () in looks(study, symbology, 5)


def test_unchanged_ground_is_pale_by_its_class_with_a_legend_of_its_own():
    study = study_of(strips("C9>C3", "C1>C1", "C9>C9"))
    legend = {s.label: s.colours[0] for s in paint_clusters(study).swatches if s.in_legend}
    assert list(legend) == [
        "Fields to houses",
        "Dense town fabric, unchanged",
        "Open land, unchanged",
    ]
    assert [QColor(c).lightnessF() > 0.75 for c in legend.values()] == [False, True, True]
    assert len(set(legend.values())) == 3


@pytest.mark.parametrize(("width", "tenths"), [(500, 5), (200, 2), (60, 0)])
def test_stripes_take_a_clusters_share_and_a_small_one_shows_on_its_own_ground(width, tenths):
    states = (
        [(box(0, 0, 1000, 100), "C9")],
        [(box(0, 0, width, 100), "C3"), (box(width, 0, 1000, 100), "C9")],
    )
    options = {"fields": ["code:string"], "class_field": "code"}
    study = study_of(
        [polygons(Role.LABELLED, *s, date=d, **options) for d, s in enumerate(states, 1)]
    )
    symbology = paint_clusters(study)
    assert looks(study, symbology, 0)[0].count(study.clusters[0].colour) == tenths
    pieces = symbology.overlays.get("pieces")
    assert ([len(own) for own in pieces.values] if pieces else None) == (None if tenths else [1, 0])


@pytest.mark.parametrize("only_changed", [False, True])
def test_one_changed_cove_does_not_stripe_the_open_sea(only_changed):
    coast = [(box(100 * i, 0, 100 * i + 100, 100), "211") for i in range(20)]
    seas = {
        2000: [(box(0, 100, 2000, 2000), "523")],
        2010: [(box(0, 100, 2000, 200), "123"), (box(0, 200, 2000, 2000), "523")],
    }
    options = {"fields": ["code:string"], "class_field": "code"}
    uses = [polygons(Role.LABELLED, *coast, *seas[date], date=date, **options) for date in seas]
    study = study_of(uses, tree=TreeSettings(only_changed=only_changed))
    sea = list(study.classes.codes[0]).index("523")
    assert len(clusters_through(study, 0)[sea]) == 2
    for survey, codes in enumerate(study.classes.codes):
        (colour,) = looks(study, paint_clusters(study), survey)[codes.index("523")]
        assert 190 < QColor(colour).hue() < 230


def test_the_focus_view_is_dark_light_hatched_or_blank():
    study = published_study()
    node = study.tree.node("E.1.1.1")
    symbology = paint_focus(study, node)
    (dark,), (light,) = (swatch.colours for swatch in symbology.swatches[:2])
    first, second = (set(study.clustering.rows_under([c], 0)) for c in study.tree.children(node))
    found = looks(study, symbology, 0)
    assert found == [(dark,) * (r in first) + (light,) * (r in second) for r in range(len(found))]
    assert {len(colours) for colours in found} == {0, 1, 2}
