"""Rules that the shipped code keeps: what it imports, and no POSIX."""

import ast
import re
import sys
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from package import ROOT
from support.outside import module_of, source_files
from support.qt6 import faults_in

CORE_ORDER = (
    *("common", "geometry", "classes", "clustering", "formats", "inputs", "blocks", "evolution"),
    *("study", "results", "symbology", "store", "pipeline", "sample", "api"),
)
LIBRARIES = {"urban_fabric", "qgis", "osgeo", "numpy", "scipy", "networkx", "pygments"}
POSIX_ONLY = {"fcntl", "grp", "pty", "pwd", "resource", "signal", "termios", "multiprocessing"}
INTERFACE = re.compile(r"urban_fabric\.(ui|plugin)|qgis\.(gui|utils)|.*\.(QtWidgets|QgsProject)\b")
NOT_PORTABLE = re.compile(
    r"os\.(fork|getuid|geteuid|symlink|link|sched_\w+|uname|kill)\b|NamedTemporaryFile"
    r"|[\"']/(tmp|usr|home|dev|proc)\b|[\"']file://|%-[dmHj]"
)


def sources():
    return {file: file.read_text(encoding="utf-8") for file in source_files()}


def place(file, line):
    return f"{file.relative_to(ROOT)}:{line}"


@pytest.fixture(scope="module")
def imports():
    """Give the full name of everything that each module imports, wherever in the module."""
    found = {}
    for file, source in sources().items():
        names = found[module_of(file)] = set()
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                package = module_of(file.with_name("__init__.py"))
                module = resolve_name("." * node.level + (node.module or ""), package)
                names.update(f"{module}.{alias.name}" for alias in node.names)
    return found


def reached_from(package, imports):
    """List what a package's modules import, directly or through other modules of ours."""
    waiting, seen = [name for name in imports if name.startswith(package)], set()
    assert waiting
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            parent = name.rpartition(".")[0]
            # The root imports the plugin only when QGIS asks for it.
            waiting += [*imports.get(name, ()), *[parent] * ("." in parent)]
    return seen


def test_the_core_knows_nothing_of_the_interface(imports):
    assert not set(filter(INTERFACE.match, reached_from("urban_fabric.core", imports)))


@pytest.mark.parametrize("package", ["clustering", "classes"])
def test_clustering_and_classes_need_neither_qgis_nor_qt(imports, package):
    reached = reached_from(f"urban_fabric.core.{package}", imports)
    assert not {name for name in reached if name.startswith("qgis")}


def test_each_folder_of_the_core_imports_only_from_those_before_it(imports):
    def rank(name):
        return CORE_ORDER.index(name.split(".")[2])

    inner = re.compile(r"urban_fabric\.core\.")
    assert not [
        (module, name)
        for module, names in imports.items()
        for name in names
        if inner.match(module) and inner.match(name) and rank(name) > rank(module)
    ]


def test_no_files_of_the_core_import_one_another_in_a_circle(imports):
    graph = {
        module: {name if name in imports else name.rpartition(".")[0] for name in names} - {module}
        for module, names in imports.items()
        if module.startswith("urban_fabric.core")
    }
    assert set(graph) <= set(TopologicalSorter(graph).static_order())


def test_the_map_knows_nothing_of_the_report(imports):
    assert not [
        name for name in reached_from("urban_fabric.ui.map", imports) if "ui.report" in name
    ]


def test_no_public_class_name_is_defined_twice():
    names = Counter(re.findall(r"^class ([A-Z]\w*)", "".join(sources().values()), re.MULTILINE))
    assert not [name for name, count in names.items() if count > 1]


def test_only_libraries_that_qgis_brings_to_every_system_are_imported(imports):
    allowed = LIBRARIES | (sys.stdlib_module_names - POSIX_ONLY)
    pairs = ((module, name) for module, names in imports.items() for name in names)
    assert not [pair for pair in pairs if pair[1].partition(".")[0] not in allowed]


def test_the_package_imports_itself_by_relative_names_since_its_folder_may_be_renamed():
    own = re.compile(r"^\s*(from|import) urban_fabric", re.MULTILINE)
    assert not [file for file, source in sources().items() if own.search(source)]


def test_nothing_assumes_posix():
    faults = [
        f"{place(file, number)}: {line.strip()}"
        for file, source in sources().items()
        for number, line in enumerate(source.splitlines(), 1)
        if NOT_PORTABLE.search(line)
    ]
    assert not faults


def test_text_files_are_not_left_to_the_encoding_of_the_system():
    calls = (
        (file, node)
        for file, source in sources().items()
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call)
    )
    textual = re.compile(r"(.*\.(read|write)_text|open|TextIOWrapper)\(.*|.*\.open\(('[rwa]'.*)?\)")
    assert not [
        place(file, call.lineno)
        for file, call in calls
        if textual.fullmatch(text := ast.unparse(call)) and "encoding=" not in text
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Qt.AlignLeft", "Qt.AlignmentFlag.AlignLeft"),
        ("Qgis.Warning", "Qgis.MessageLevel.Warning"),
        ("QgsWkbTypes.Polygon", "QgsWkbTypes.Type.Polygon"),
        ("painter.Antialiasing", "painter.RenderHint.Antialiasing"),
        ("Qt.MouseButton.MidButton", "Qt.MouseButton.MiddleButton"),
        ("dialog.exec_()", "dialog.exec()"),
        ("self.fontMetrics().width(text)", "self.fontMetrics().horizontalAdvance(text)"),
        ("QgsField('a', 10)", "QgsField(other)"),
        ("from qgis.PyQt.QtCore import QRegExp", "from qgis.PyQt.QtCore import QRegularExpression"),
        (
            "def wheelEvent(self, event): event.pos()",
            "def mouseMoveEvent(self, event): event.pos()",
        ),
    ],
)
def test_the_check_tells_qt_5_from_qt_6(old, new):
    head = "from qgis.PyQt.QtCore import Qt\nfrom qgis.core import Qgis, QgsWkbTypes\n"
    assert len(list(faults_in(head + old))) == 1
    assert not list(faults_in(head + new))
