"""The source suits Python 3.9, numpy 1.20, scipy 1.5 and Qt 6. `make oldest` asks the real ones."""

import ast
import inspect
import re
from importlib import import_module

import pytest

from package import ROOT
from support.outside import source_files
from support.qt6 import faults_in, resolve

OTHERS = re.compile("qgis|osgeo|networkx|ctypes")


@pytest.fixture(scope="module")
def sources():
    return {file.relative_to(ROOT): file.read_text(encoding="utf-8") for file in source_files()}


def test_the_syntax_is_that_of_python_3_9(sources):
    for file, source in sources.items():
        ast.parse(source, str(file), feature_version=(3, 9))
        annotates_unions = re.search(r"(->|:) [\w\[\], .]+ \| ", source)
        assert "from __future__ import annotations" in source or not annotates_unions, file


def test_the_source_keeps_to_what_qt_6_and_qgis_4_accept(sources):
    faults = [
        f"{file}:{line}: {fault}"
        for file, source in sources.items()
        for line, fault in faults_in(source)
    ]
    assert not faults, "\n".join(faults)


def test_every_name_and_keyword_taken_from_python_numpy_and_scipy_exists(sources):
    """This reaches the code that needs QGIS, which cannot be run on the oldest libraries."""
    faults = [f"{file}: {fault}" for file, text in sources.items() for fault in unknown_in(text)]
    assert not faults, "\n".join(faults)


def test_the_check_notices_an_unknown_name_or_keyword():
    source = (
        "import numpy as np\nfrom scipy.special import new\nnp.ma.newer\nnp.unique(1, newest=1)"
    )
    assert sorted(unknown_in(source)) == ["np.ma.newer", "np.unique(newest)", "scipy.special.new"]


def unknown_in(source):
    source = re.sub(r"if TYPE_CHECKING:\n(\n|    .*\n)+(else:)?", "if True:\n    pass\n", source)
    nodes, known = list(ast.walk(ast.parse(source))), {"zip": zip}
    for node in nodes:
        if isinstance(node, ast.Import):
            plain = (alias for alias in node.names if not OTHERS.match(alias.name))
            known |= {alias.asname or alias.name: import_module(alias.name) for alias in plain}
        elif isinstance(node, ast.ImportFrom) and not node.level and not OTHERS.match(node.module):
            for alias in node.names:
                if not hasattr(module := import_module(node.module), alias.name):
                    yield f"{node.module}.{alias.name}"
                known[alias.asname or alias.name] = getattr(module, alias.name, None)
    for node in nodes:
        if isinstance(node, ast.Attribute):
            owner = resolve(node.value, known)
            if inspect.ismodule(owner) and not hasattr(owner, node.attr):
                yield ast.unparse(node)
        elif isinstance(node, ast.Call) and (function := resolve(node.func, known)):
            for keyword in node.keywords:
                if keyword.arg and not takes(function, keyword.arg):
                    yield f"{ast.unparse(node.func)}({keyword.arg})"


def takes(function, keyword):
    try:
        inspect.signature(function).bind_partial(**{keyword: None})
    except ValueError:  # It is written in C, and has no signature; `zip` is strict from 3.10.
        return keyword != "strict"
    except TypeError:
        return False
    return True
