import numpy as np
import pytest
from scipy import ndimage

from urban_fabric.core.blocks.raster.tracing import EMPTY, label_patches, trace_patches
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.geometry.measurement import areas, inner_points
from urban_fabric.core.geometry.qgs_geometry import from_wkb
from urban_fabric.core.geometry.wkb import write_polygons


@pytest.mark.parametrize("seed", range(8))
def test_noise_becomes_one_valid_polygon_for_each_patch(seed):
    random = np.random.default_rng(seed)
    cells = np.pad(random.choice(3, random.integers(1, 40, 2), p=[0.1, 0.65, 0.25]), 1)
    labels, samples = label_patches([cells])
    assert len(samples) == sum(ndimage.label(cells == code)[1] for code in (1, 2))
    assert ((labels == EMPTY) == (cells == 0)).all()
    polygons = trace_patches(labels, SILENT)
    assert areas(polygons).tolist() == np.bincount(labels[labels != EMPTY]).tolist()
    assert all(from_wkb(wkb).isGeosValid() for wkb in write_polygons(polygons))
    spots = inner_points(polygons) + 0.01 + 0.01j
    under = labels[(1 - spots.imag).astype(int), (1 + spots.real).astype(int)]
    assert under.tolist() == list(range(len(samples)))
