import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from qgis.core import (
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
)
from qgis.PyQt.QtCore import QTimer

from support.algorithms import processing, run
from support.layers import box, layer_of
from support.printed import pdf_pages, poppler, split_field
from support.projects import wait_until
from urban_fabric.core.store import save_study
from urban_fabric.ui.report import writing


@pytest.fixture
def study(tmp_path):
    save_study(split_field(), tmp_path / "old_town.gpkg")
    return str(tmp_path / "old_town.gpkg")


def test_a_study_alone_gives_a_report(study, tmp_path):
    run("report", tmp_path / "report.pdf", STUDY=study)
    assert "Old town What changed from 2000 to 2010" in pdf_pages(tmp_path / "report.pdf")[0]


def test_language_paper_and_zones_can_be_chosen(study, tmp_path):
    zones = layer_of("communes", "Polygon", [(box(0, 0, 50, 100), "Ouest")], ["nom:string"])
    target = tmp_path / "report.pdf"
    run("report", target, STUDY=study, LANGUAGE=1, PAPER=2, ZONES=zones, ZONE_FIELD="nom")
    assert "Ouest 2000–2010 0,50 100 %" in " ".join(pdf_pages(target))
    assert b"(letter)" in poppler("pdfinfo", target)


def in_the_background(study, target):
    processing()
    algorithm = QgsApplication.processingRegistry().algorithmById("urbanfabric:report")
    context, feedback, results = QgsProcessingContext(), QgsProcessingFeedback(), []
    parameters = {"STUDY": study, "OUTPUT": str(target)}
    task = QgsProcessingAlgRunnerTask(algorithm, parameters, context, feedback)
    task.executed.connect(lambda *result: results.append(result))
    QgsApplication.taskManager().addTask(task)
    wait_until(lambda: results)
    succeeded, outputs = results[0]
    return succeeded and outputs["OUTPUT"], feedback.textLog()


def test_a_run_in_the_background_writes_the_report(study, tmp_path):
    output, _ = in_the_background(study, tmp_path / "report.pdf")
    assert output == str(tmp_path / "report.pdf")
    assert "What changed" in pdf_pages(output)[0]


def test_a_run_in_the_background_fails_if_it_cannot_write(study, tmp_path):
    (tmp_path / "report.pdf").mkdir()
    output, log = in_the_background(study, tmp_path / "report.pdf")
    assert output is False
    assert "could not be written" in log


def test_a_file_that_is_no_study_is_refused_by_name(tmp_path):
    (tmp_path / "roads.gpkg").write_text("not a study")
    with pytest.raises(QgsProcessingException, match=r"roads\.gpkg"):
        run("report", tmp_path / "report.pdf", STUDY=str(tmp_path / "roads.gpkg"))
    assert not (tmp_path / "report.pdf").exists()


def test_a_script_learns_that_the_report_could_not_be_written(study, tmp_path):
    (tmp_path / "report.pdf").mkdir()
    with pytest.raises(QgsProcessingException, match="could not be written"):
        run("report", tmp_path / "report.pdf", STUDY=study)


def test_a_worker_has_the_main_thread_make_the_pages_one_at_a_time(study, tmp_path, monkeypatch):
    turns, pages, build = [], [], writing.build_layout

    def noting(*arguments):
        pages.append((threading.current_thread(), len(turns)))
        return build(*arguments)

    monkeypatch.setattr(writing, "build_layout", noting)
    timer = QTimer(interval=0, timeout=lambda: turns.append(None))
    timer.start()
    processing()
    with ThreadPoolExecutor(1) as script:
        done = script.submit(run, "report", tmp_path / "report.pdf", STUDY=study)
        wait_until(done.done)
    timer.stop()
    done.result()
    threads, moments = zip(*pages)
    assert set(threads) == {threading.main_thread()}
    assert len(set(moments)) == len(pdf_pages(tmp_path / "report.pdf"))
