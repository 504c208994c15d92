"""Finds in source code what Qt 6 and QGIS 4 no longer accept, by asking the installed classes."""

import ast
import re
from enum import Enum
from functools import cache
from importlib import import_module
from importlib.util import find_spec

GONE_IMPORTS = re.compile(
    r"\.(QRegExp\w*|QTextCodec|QDesktopWidget|QDirModel|QMatrix|QStateMachine|QSound|QGL\w+|qApp)$"
    r"|\.(QtWebKit\w*|QtXmlPatterns|QtScript|PyQt\.Qt)\."
    r"|QtWidgets\.(QUndo(Stack|Command|Group)|QFileSystemModel)$|QtSvg\.QSvgWidget$"
)
GONE_ATTRIBUTES = {
    *("exec_", "print_", "desktop", "setCodec", "toTime_t", "fromTime_t", "setTabStopWidth"),
    *("byteCount", "alphaChannel", "localPos", "windowPos", "posF", "viewOptions", "drawRoundRect"),
    *("MidButton", "TextColorRole", "BackgroundColorRole", "HighQualityAntialiasing"),
    *("ItemIsTristate", "AdjustToMinimumContentsLength", "Background", "Foreground"),
    *(f"{whose}Locale{how}Date" for whose in ("System", "Default") for how in ("Short", "Long")),
}
GONE_USES = {
    r"(?i).*metrics\w*(\(.*\))?\.width\([^()]+\)": "use horizontalAdvance",
    r"event\.(delta|orientation)\(\)": "use angleDelta",
    r"[\w.]*\.(activated|highlighted|currentIndexChanged|buttonClicked)\[.*\]": "one overload",
    r"QgsField\(.+,.+\)|QVariant\.[A-Z]\w*": "take fields from a memory layer",
    r"int\(Qt\.(CheckState|ItemFlag|KeyboardModifier|MouseButton|Orientation)\..*\)": "no integer",
    r"\w+\.(setWeight|setFontWeight)\(\d+\)": "use QFont.Weight",
}
GONE_FROM_EVENTS = {
    r"mouse\w+Event": r"event\.(global(Pos|X|Y)|x|y)\(\)",
    r"(wheel|drop|drag\w+|hover\w+|enter|tablet)Event": r"event\.(global(Pos|X|Y)|pos|x|y)\(\)",
}


def faults_in(source):
    """Yield each fault's line and description."""
    nodes, known = list(ast.walk(ast.parse(source))), {}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("qgis"):
            for alias in node.names:
                if GONE_IMPORTS.search(name := f"{node.module}.{alias.name}"):
                    yield node.lineno, f"{name} is gone"
                elif node.module.startswith("qgis.PyQt") or find_spec(node.module):
                    known[alias.asname or alias.name] = _imported(node.module, alias.name)
                    if (
                        node.module.startswith("qgis.PyQt.")
                        and not known[alias.asname or alias.name]
                    ):
                        yield node.lineno, f"{name} is not in this version"
    for node in nodes:
        if isinstance(node, ast.Assign) and isinstance(kind := resolve(node.value, known), type):
            known[ast.unparse(node.targets[0])] = kind
    for node in nodes:
        for fault in _faults_of(node, known):
            yield node.lineno, fault


def _faults_of(node, known):
    if isinstance(node, (ast.Attribute, ast.Call, ast.Subscript)):
        text = ast.unparse(node)
        yield from (f"{text}: {why}" for use, why in GONE_USES.items() if re.fullmatch(use, text))
    if isinstance(node, ast.Attribute):
        owner = resolve(node.value, known)
        if node.attr in GONE_ATTRIBUTES:
            yield f"{text} is gone"
        elif isinstance(owner, type) and not hasattr(owner, node.attr):
            yield f"{text} is not in this version"
        elif _is_unscoped(node, owner):
            yield f"{text} lacks the name of its enum"
    if isinstance(node, ast.FunctionDef):
        for handler, gone in GONE_FROM_EVENTS.items():
            if re.fullmatch(handler, node.name) and (found := re.search(gone, ast.unparse(node))):
                yield f"{found[0]} is gone from {node.name}"


def _is_unscoped(node, owner):
    if isinstance(owner, type):
        return _is_enum(type(getattr(owner, node.attr))) and not _is_enum(owner)
    is_instance = re.fullmatch(r"self(\.[a-z_]+)?|painter|event|.*\)", ast.unparse(node.value))
    return is_instance and node.attr in _members()


def _imported(module, name):
    return getattr(import_module(module), name, None)


def resolve(node, known):
    if isinstance(node, ast.Attribute):
        return getattr(resolve(node.value, known), node.attr, None)
    return known.get(node.id) if isinstance(node, ast.Name) else None


def _is_enum(kind):
    return issubclass(kind, Enum) or type(kind).__name__ == "enumtype"


@cache
def _members():
    """Name the members of Qt's enums, to know them on an instance too."""
    modules = (import_module(f"qgis.PyQt.Qt{name}") for name in ("Core", "Gui", "Widgets"))
    found = (getattr(module, name) for module in modules for name in dir(module))
    pairs = (pair for kind in found if isinstance(kind, type) for pair in vars(kind).items())
    return {name for name, value in pairs if _is_enum(type(value)) and not name.isupper()}
