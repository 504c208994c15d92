from zipfile import ZipFile

import pytest

from package import write_zip
from support.studies import sample_study
from urban_fabric.core.sample import sample_town, write_town

BLOCKS = 40


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    with ZipFile(write_zip(tmp_path_factory.mktemp("zip") / "urban_fabric.zip")) as opened:
        yield opened


@pytest.fixture(scope="session")
def unzipped(archive, tmp_path_factory):
    """Give a folder that holds the plugin as QGIS's installer leaves it."""
    folder = tmp_path_factory.mktemp("plugins")
    archive.extractall(folder)
    return folder


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    path = tmp_path_factory.mktemp("town") / "Mes données" / "ville d'été.gpkg"
    write_town(sample_town(blocks=BLOCKS), path)
    return path


@pytest.fixture(scope="session")
def expected():
    """Give the study of the town, as this checkout computes it."""
    return sample_study(BLOCKS)
