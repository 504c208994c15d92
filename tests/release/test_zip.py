"""The zip against the rules of QGIS's plugin repository, and the facts that stand in two files."""

import re
from configparser import ConfigParser
from pathlib import Path, PurePosixPath

import pytest

from package import ROOT

TEXTS = {".py", ".md", ".txt", ".cff", ".json", ".pmml", ".svg", ".csv", ""}
PICTURES = {".png", ".jpg", ".gif"}


@pytest.fixture(scope="module")
def metadata(archive):
    parser = ConfigParser()
    parser.read_string(archive.read("urban_fabric/metadata.txt").decode("utf-8"))
    return parser["general"]


def test_it_is_one_folder_with_a_licence_and_under_25_megabytes(archive):
    names = archive.namelist()
    assert {name.split("/")[0] for name in names} == {"urban_fabric"}
    assert {"urban_fabric/__init__.py", "urban_fabric/LICENSE"} <= set(names)
    assert Path(archive.filename).stat().st_size <= 25_000_000
    assert archive.testzip() is None


def test_it_holds_no_binary_cache_hidden_file_or_test(archive):
    for member in archive.infolist():
        path = PurePosixPath(member.filename)
        assert path.suffix in TEXTS | PICTURES, path
        assert not re.search(r"\.\.|/\.|__pycache__|__MACOSX|/tests/|/scripts/", str(path))
        assert not member.external_attr >> 16 & 0o111, f"{path} is executable"


def test_windows_can_unpack_it(archive):
    names = archive.namelist()
    assert len({name.lower() for name in names}) == len(names)
    for name in names:
        assert re.fullmatch(r"[\w./-]{1,100}", name, re.ASCII)
        assert not re.search(r"/(con|prn|aux|nul|com\d|lpt\d)[./]", name, re.IGNORECASE)


def test_no_file_of_the_product_is_left_out(archive):
    files = {
        f"urban_fabric/{file.relative_to(ROOT).as_posix()}"
        for folder in ("core", "ui", "resources", "docs")
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert files - set(archive.namelist()) == set()


def test_the_metadata_has_all_but_the_addresses_that_an_upload_needs(archive, metadata):
    for field in ("name", "description", "version", "qgisMinimumVersion", "author", "about"):
        assert metadata[field]
    assert "plugin" not in metadata["name"].lower()
    assert "/" not in metadata["author"]
    assert f"urban_fabric/{metadata['icon']}" in archive.namelist()
    assert all(name in metadata["about"] for name in ("numpy", "scipy", "networkx", "numba"))


def test_the_version_is_the_same_wherever_it_stands(metadata):
    for name in ("pyproject.toml", "CITATION.cff"):
        text = (ROOT / name).read_text(encoding="utf-8")
        assert re.findall(r'^version\W+([\w.]+)"?$', text, re.MULTILINE) == [metadata["version"]]
