"""Each block's swatch, against the clusters of the paths through it."""

from dataclasses import replace

import pytest

from support.studies import sample_study, strips, study_of
from urban_fabric.core.clustering.pruning import cut_into
from urban_fabric.core.study.settings import TreeSettings
from urban_fabric.core.study.typology import Edit, edit_cluster
from urban_fabric.core.style.paintings import paint_clusters, paint_focus
from urban_fabric.core.style.palette import LEFT_OUT


def looks(study, painting, survey):
    swatch_of = dict(zip(painting.values[survey], painting.swatch_of[survey]))
    return [painting.swatches[swatch_of[s]].colours for s in study.grouping.set_of_block[survey]]


def clusters_through(study, survey):
    rows = study.histories.of_block[survey]
    return [sorted(set(study.cluster_of_history[row.indices])) for row in rows]


@pytest.mark.parametrize("count", [1, 2, 8, 99])
def test_a_block_has_the_colour_of_each_cluster_that_it_is_in(count):
    study = sample_study().pruned(cut_into(sample_study().tree, count))
    colours, painting = [cluster.colour for cluster in study.clusters], paint_clusters(study)
    for survey in range(len(study.dates)):
        expected = [tuple(colours[c] for c in each) for each in clusters_through(study, survey)]
        assert looks(study, painting, survey) == expected


def test_the_legend_lists_the_clusters_and_explains_stripes_once():
    study = sample_study()
    *clusters, key = [swatch for swatch in paint_clusters(study).swatches if swatch.in_legend]
    assert [swatch.colours for swatch in clusters] == [(c.colour,) for c in study.clusters]
    assert key.label.startswith("Stripes")
    assert len(key.colours) > 1


def test_a_hidden_cluster_leaves_the_map_and_the_legend():
    study = sample_study()
    hidden = study.clusters[0]
    typology = edit_cluster(study.grouping, study.typology, hidden.node, Edit(hidden=True))
    painting = paint_clusters(replace(study, typology=typology))
    assert all(hidden.colour not in swatch.colours for swatch in painting.swatches)
    assert () in looks(study, painting, 5)


def test_what_is_left_out_is_grey():
    study = study_of(strips("C9>C3", "C1>C1"), tree=TreeSettings(only_changed=True))
    assert set(looks(study, paint_clusters(study), 0)) == {(study.clusters[0].colour,), (LEFT_OUT,)}


def test_the_focus_view_is_dark_light_hatched_or_blank():
    study = sample_study()
    node = study.tree.node("E.1.1.1")
    painting = paint_focus(study, node)
    (dark,), (light,) = (swatch.colours for swatch in painting.swatches[:2])
    first, second = (set(study.grouping.rows_under(c, 0)) for c in study.tree.children(node))
    found = looks(study, painting, 0)
    assert found == [(dark,) * (r in first) + (light,) * (r in second) for r in range(len(found))]
    assert {len(colours) for colours in found} == {0, 1, 2}
