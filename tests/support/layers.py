"""Small layers built from WKT."""

from qgis.core import QgsFeature, QgsGeometry, QgsVectorLayer

# Near the middle of UTM zone 31N, so that the tests' coordinates are true metres.
CRS, X0, Y0 = "EPSG:32631", 500_000, 5_000_000


def box(x1, y1, x2, y2):
    return f"Polygon(({x1} {y1}, {x2} {y1}, {x2} {y2}, {x1} {y2}, {x1} {y1}))"


def layer_of(name, kind, rows, fields=(), crs=CRS, origin=(X0, Y0)):
    """Make a memory layer. A row is WKT from `origin`, or (WKT, *values); a field `name:type`."""
    layer = QgsVectorLayer(
        f"{kind}?crs={crs}" + "".join(f"&field={field}" for field in fields), name, "memory"
    )
    features = []
    for row in rows:
        wkt, *values = [row] if isinstance(row, str) else row
        feature = QgsFeature(layer.fields())
        if wkt:
            geometry = QgsGeometry.fromWkt(wkt)
            geometry.translate(*origin)
            feature.setGeometry(geometry)
        feature.setAttributes(values)
        features.append(feature)
    assert layer.dataProvider().addFeatures(features)[0]
    layer.updateExtents()
    return layer
