"""No output of any algorithm replaces a study, and a failed write is a failed run."""

import pytest
from qgis.core import QgsProcessingException

from support.outputs import every_output, inputs_in, run_into
from support.studies import strips, study_of
from urban_fabric.core.store import save_study

OUTPUTS = every_output()


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return inputs_in(tmp_path_factory.mktemp("inputs"))


@pytest.mark.parametrize("output", [each for each in OUTPUTS if not each.is_study], ids=str)
@pytest.mark.parametrize("suffix", ["its own", "gpkg"])
def test_no_export_replaces_a_study(inputs, output, suffix, tmp_path):
    save_study(study_of(strips("C9>C3")), tmp_path / "study.gpkg")
    name = f"study.{output.suffix if suffix == 'its own' else suffix}"
    path = (tmp_path / "study.gpkg").rename(tmp_path / name)
    before = path.read_bytes()
    with pytest.raises(QgsProcessingException, match=r"left as it is|not a kind of file"):
        run_into(output, path, inputs)
    assert path.read_bytes() == before


@pytest.mark.parametrize("output", OUTPUTS, ids=str)
def test_an_output_that_cannot_be_written_fails_the_run(inputs, output, tmp_path):
    (tmp_path / "file").write_text("where a folder should be")
    with pytest.raises(QgsProcessingException, match="could not be written"):
        run_into(output, tmp_path / "file" / f"out.{output.suffix}", inputs)


@pytest.mark.parametrize("output", OUTPUTS, ids=str)
def test_a_folder_may_have_a_name_that_looks_like_an_address(inputs, output, tmp_path):
    path = tmp_path / "a%20b #1" / f"out.{output.suffix}"
    for _ in range(2):
        run_into(output, path, inputs)
    assert [file.name for file in tmp_path.iterdir()] == [path.parent.name]
    assert path.stat().st_size
