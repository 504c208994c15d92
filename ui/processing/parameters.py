"""Short forms for declaring the algorithms' parameters."""

from __future__ import annotations

from collections.abc import Sequence

from qgis.core import (
    QgsProcessing,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterEnum,
    QgsProcessingParameterField,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterMatrix,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
    QgsProcessingParameterVectorLayer,
)
from qgis.core import QgsProcessingParameterDefinition as Parameter

from ...core.common.i18n import tr

Source = QgsProcessing.SourceType

GEOPACKAGE = "GeoPackage (*.gpkg)"
PMML = "PMML (*.pmml *.xml)"


def layers(
    name: str, label: str, kind: QgsProcessing.SourceType, optional: bool = True
) -> Parameter:
    return QgsProcessingParameterMultipleLayers(name, label, kind, optional=optional)


def layer(
    name: str, label: str, kind: QgsProcessing.SourceType, optional: bool = True
) -> Parameter:
    return QgsProcessingParameterVectorLayer(name, label, [kind], optional=optional)


def text(name: str, label: str, optional: bool = True) -> Parameter:
    return QgsProcessingParameterString(name, label, optional=optional)


def switch(name: str, label: str, default: bool = False) -> Parameter:
    return QgsProcessingParameterBoolean(name, label, defaultValue=default)


def choice(name: str, label: str, options: Sequence[str], default: int = 0) -> Parameter:
    return QgsProcessingParameterEnum(name, label, list(options), defaultValue=default)


def pairs(name: str, label: str, headers: tuple[str, str]) -> Parameter:
    return QgsProcessingParameterMatrix(name, label, 1, headers=list(headers), optional=True)


def file(name: str, label: str, kinds: str) -> Parameter:
    return QgsProcessingParameterFile(name, label, optional=True, fileFilter=kinds)


def study(name: str, label: str) -> Parameter:
    return QgsProcessingParameterFile(name, label, fileFilter=GEOPACKAGE)


def output(label: str, kinds: str) -> Parameter:
    return QgsProcessingParameterFileDestination("OUTPUT", label, kinds)


def extra_output(name: str, label: str, kinds: str) -> Parameter:
    """Make a file that is written only if the user names it."""
    return QgsProcessingParameterFileDestination(
        name, label, kinds, optional=True, createByDefault=False
    )


def zones() -> list[Parameter]:
    """Declare the optional polygons by which amounts are broken down."""
    field = QgsProcessingParameterField(
        "ZONE_FIELD", tr("Name field"), None, "ZONES", optional=True
    )
    return [layer("ZONES", tr("Zones"), Source.TypeVectorPolygon), field]


def amount(name: str, label: str, default: float | None = None, least: float = 0) -> Parameter:
    """Make a number. With no default, it may be left unset."""
    kind = QgsProcessingParameterNumber.Type.Double
    return QgsProcessingParameterNumber(name, label, kind, default, default is None, minValue=least)


def count(name: str, label: str, least: int) -> Parameter:
    """Make a whole number that may be left unset."""
    kind = QgsProcessingParameterNumber.Type.Integer
    return QgsProcessingParameterNumber(name, label, kind, optional=True, minValue=least)


def advanced(*parameters: Parameter) -> list[Parameter]:
    """Fold parameters away in the dialog."""
    for parameter in parameters:
        parameter.setFlags(parameter.flags() | Parameter.Flag.FlagAdvanced)
    return list(parameters)
