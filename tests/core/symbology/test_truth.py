"""A colour covers about as much map as its cluster has ground: counted in rendered pixels."""

import numpy as np
import pytest
from qgis.core import QgsMapRendererSequentialJob, QgsMapSettings, QgsRectangle, QgsVectorLayer
from qgis.PyQt.QtCore import QSize
from qgis.PyQt.QtGui import QColor

from support.cases import case_study
from support.studies import malta_study, olemps_study, sample_study
from urban_fabric.core.blocks.land_take import TAKEN
from urban_fabric.core.results.land_take_totals import count_land_take
from urban_fabric.core.store import save_study
from urban_fabric.core.store.schema import layer_name
from urban_fabric.core.symbology.extent import extent_of
from urban_fabric.core.symbology.overlays import FATES, period_swatches
from urban_fabric.core.symbology.renderers import Symbols, make_renderer
from urban_fabric.core.symbology.views import paint_clusters, paint_land_take, paint_when


def hectares_in(study, path, symbology, survey, colours):
    """Render a date, and measure the pixels of these colours."""
    symbols, layers = Symbols(study.blocks), []
    painted = [(t, own, symbols.for_table(t)) for t, own in symbology.overlays.items()]
    for table, own, maker in (*painted, (layer_name(study.dates[survey]), symbology, symbols)):
        layers.append(QgsVectorLayer(f"{path}|layername={table}"))
        layers[-1].setRenderer(make_renderer(own, survey, maker)[0])
    settings = QgsMapSettings()
    settings.setFlag(QgsMapSettings.Flag.Antialiasing, False)
    settings.setLayers(layers)
    settings.setDestinationCrs(layers[0].crs())
    settings.setOutputSize(QSize(1000, 1000))
    settings.setOutputDpi(200)
    settings.setExtent(QgsRectangle(*extent_of(study)))
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    image = job.renderedImage()
    seen, counts = np.unique(
        np.frombuffer(image.constBits().asstring(4_000_000), "<u4"), return_counts=True
    )
    ours = np.isin(seen, [QColor(colour).rgb() for colour in colours])
    return counts[ours].sum() * settings.mapUnitsPerPixel() ** 2 / 1e4


@pytest.fixture(params=["sample", "whole block", "Olemps", "Malta"])
def study(request):
    if real := {"Olemps": olemps_study, "Malta": malta_study}.get(request.param):
        return real(request.getfixturevalue("shared_data"))
    is_sample = request.param == "sample"
    return sample_study() if is_sample else case_study("cluster-map-paints-whole-block")


def test_the_colours_of_each_view_cover_about_the_ground_that_they_stand_for(study, tmp_path):
    save_study(study, path := tmp_path / "study.gpkg")
    changed, last = sum(cluster.hectares for cluster in study.clusters), len(study.dates) - 1
    symbology, colours = paint_clusters(study), [cluster.colour for cluster in study.clusters]
    covered = [hectares_in(study, path, symbology, at, colours) / changed for at in range(last + 1)]
    assert max(covered) <= 1.5
    assert covered[-1] >= 2 / 3

    periods = [swatch.colours[0] for swatch in period_swatches(study)]
    so_far = study.histories.hectares[study.clustering.encoded.first_change == 1].sum()
    assert hectares_in(study, path, paint_when(study), 1, periods) == pytest.approx(so_far, rel=0.2)
    if take := count_land_take(study):
        taken = hectares_in(study, path, paint_land_take(study), last, [FATES[f][1] for f in TAKEN])
        assert taken == pytest.approx(take.taken[0, -1], rel=0.2)
