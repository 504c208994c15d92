"""`qgis.PyQt` as QGIS 4 has it: another name for PyQt6. There is no other part of QGIS here."""

import sys
from importlib import import_module

for name in ("QtCore", "QtGui", "QtWidgets", "QtSvg", "QtTest", "QtXml", "sip"):
    globals()[name] = sys.modules[f"{__name__}.{name}"] = import_module(f"PyQt6.{name}")
for name in ("QAction", "QActionGroup", "QShortcut"):
    setattr(sys.modules["PyQt6.QtWidgets"], name, getattr(sys.modules["PyQt6.QtGui"], name))
