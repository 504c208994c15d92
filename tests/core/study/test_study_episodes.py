"""A study's episodes: what they cover, how they are saved, and when they are found anew."""

from dataclasses import replace

import numpy as np
import pytest
from qgis.core import QgsGeometry, QgsRenderContext, QgsVectorLayer

from support.further import counted, with_fronts
from support.studies import sample_study, strips, study_of
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.geometry.qgs_geometry import from_wkb
from urban_fabric.core.pipeline import recluster
from urban_fabric.core.sample import sample_town
from urban_fabric.core.store import load_study, save_study, update_study
from urban_fabric.core.study.episodes import describe_episodes, episode_features
from urban_fabric.core.symbology.additions import paint_episodes

ROW = (10, 20, 30), (11, 22, 33), (5, 5, 5), (40, 40, 20), (44, 44, 21), (42, 42, 22)


def spans(study):
    return [(e.direction, e.start, e.end, e.objects) for e in study.episode_set.episodes]


def test_episodes_of_most_blocks_come_first():
    study = with_fronts(study_of(counted(*ROW)), "homes")
    assert spans(study) == [(-1, 2010, 2020, 3), (1, 2000, 2020, 2)]
    assert [from_wkb(ground).area() for ground in study.episode_set.grounds[1]] == [20_000, 20_000]
    assert "2 episodes" in describe_episodes(study.episode_set, study.blocks)


def test_the_map_of_the_sample_shows_the_planted_front_at_each_date():
    study = with_fronts(sample_study())
    symbology = paint_episodes(study, study.episode_set)
    for date, planted in sample_town().front.items():
        at = study.dates.index(date)
        painted = study.blocks.surveys[at].blocks[symbology.swatch_of[at] > 0]
        shown = QgsGeometry.unaryUnion([from_wkb(study.blocks.outlines[n]) for n in painted])
        found = [shown.contains(from_wkb(block).pointOnSurface()) for block in planted]
        assert np.mean(found) > 0.7


def test_episodes_are_read_back_and_are_a_styled_layer(tmp_path):
    study, path = with_fronts(sample_study()), tmp_path / "study.gpkg"
    save_study(study, path)
    read = load_study(path).episode_set
    assert read.settings == study.episode_set.settings
    assert list(episode_features(read)) == list(episode_features(study.episode_set))
    for one, other in zip(read.episodes, study.episode_set.episodes):
        assert [p.rows.tolist() for p in one.phases] == [p.rows.tolist() for p in other.phases]
    layer, context = QgsVectorLayer(f"{path}|layername=episodes"), QgsRenderContext()
    features, renderer = list(layer.getFeatures()), layer.renderer().clone()
    assert [f.geometry().area() for f in features] == [
        from_wkb(ground).area() for grounds in read.grounds for ground in grounds
    ]
    renderer.startRender(context, layer.fields())
    colours = {}
    for feature in features:
        context.expressionContext().setFeature(feature)
        colour = renderer.symbolForFeature(feature, context).color().name()
        colours[feature["direction"], feature["period_end"]] = colour
    renderer.stopRender(context)
    assert len(set(colours.values())) == len(colours) > 4


def test_episodes_come_and_go_in_an_existing_file(tmp_path):
    plain, path = study_of(counted(*ROW)), tmp_path / "study.gpkg"
    found, none = with_fronts(plain, "homes"), with_fronts(plain, "homes", 0.01)
    save_study(plain, path)
    for before, after, count in (plain, found, 3), (found, none, 0), (none, plain, 0):
        update_study(after, before, path)
        assert len(list(QgsVectorLayer(f"{path}|layername=episodes").getFeatures())) == count
        assert (load_study(path).episode_set is None) == (after is plain)


def test_episodes_outlast_a_new_tree_but_not_new_blocks():
    study = with_fronts(study_of(counted(*ROW)), "homes")
    tree = replace(study.settings.tree, linkage="single")
    assert recluster(study, tree, (), SILENT).episode_set is study.episode_set
    assert spans(study_of(counted(*ROW[:3]), earlier=study)) == [(1, 2000, 2020, 2)]
    assert study_of(strips("C9>C3", "C9>C9"), earlier=study).episode_set is None


@pytest.mark.parametrize("measure", ["density", "buildings"])
def test_counts_are_said_to_be_per_hectare(measure):
    study = with_fronts(sample_study(), measure)
    assert ("per hectare" in describe_episodes(study.episode_set, study.blocks)) == (
        measure == "buildings"
    )
