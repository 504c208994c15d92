"""Small GeoTIFFs built from lists of rows."""

import numpy as np
from osgeo import gdal, gdal_array
from qgis.core import QgsCoordinateReferenceSystem, QgsRasterLayer

from support.layers import CRS, X0, Y0


def raster(path, *bands, cell=100, corner=(X0, Y0), crs=CRS, no_data=None, kind="u2", prepare=None):
    """Write bands whose bottom left is at `corner`. `prepare` is given each band and its index."""
    cells = np.array(bands, kind)
    file = gdal.GetDriverByName("MEM").CreateCopy("", gdal_array.OpenArray(cells))
    file.SetGeoTransform((corner[0], cell, 0, corner[1] + cell * cells.shape[1], 0, -cell))
    file.SetProjection(QgsCoordinateReferenceSystem(crs).toWkt())
    for index in range(len(bands)):
        if no_data is not None:
            file.GetRasterBand(index + 1).SetNoDataValue(no_data)
        if prepare:
            prepare(file.GetRasterBand(index + 1), index)
    gdal.GetDriverByName("GTiff").CreateCopy(str(path), file)
    return QgsRasterLayer(str(path), path.stem)
