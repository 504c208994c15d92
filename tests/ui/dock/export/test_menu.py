import pytest
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsLayoutExporter,
    QgsLayoutItemLabel,
    QgsLayoutItemMap,
    QgsProject,
    QgsRectangle,
)
from qgis.gui import QgsMapCanvas, QgsMessageBar
from qgis.PyQt import sip
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtGui import QImage
from qgis.PyQt.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox, QWidget

from support.figures import answering, choose
from support.layers import CRS, X0, Y0, box, layer_of
from support.printed import logo, pdf_pages, pixels, renamed, size_in_mm, split_field
from support.projects import wait_until
from support.studies import opened
from support.zones import bands_over
from urban_fabric.core.blocks.land_take import Fate
from urban_fabric.core.common.i18n import writing_in
from urban_fabric.core.store import load_study
from urban_fabric.core.study.report_settings import ReportSettings
from urban_fabric.core.symbology.overlays import FATES, period_swatches
from urban_fabric.ui.dock.amounts.panel import AmountsPanel
from urban_fabric.ui.dock.export.dialogs import Answer
from urban_fabric.ui.dock.export.menu import ExportMenu
from urban_fabric.ui.lifetime import detach
from urban_fabric.ui.viewing import View


class Window(QWidget):
    """Holds the menu beside a real canvas and message bar, as QGIS's window does."""

    def __init__(self, folder):
        super().__init__()
        self.canvas, self.bar = QgsMapCanvas(self), QgsMessageBar(self)
        self.canvas.setDestinationCrs(QgsCoordinateReferenceSystem(CRS))
        self.canvas.setExtent(QgsRectangle(X0 - 900, Y0 - 900, X0 + 900, Y0 + 900))
        self.open = opened(renamed(split_field(), "[% 1 %]", "Two", "Three"), folder)
        self.menu = ExportMenu(self.open, self, self)
        self.files, self.errors, self.layouts = [], [], []
        self.menu.exported.connect(self.files.append)
        self.menu.jobs.failed.connect(self.errors.append)

    def mapCanvas(self):
        return self.canvas

    def messageBar(self):
        return self.bar

    def openLayoutDesigner(self, layout):
        self.layouts.append(layout)

    def click(self, text, *answers, wait=True):
        """Trigger an entry, and give each dialog that opens to the next answer."""
        waiting, seen, failures = list(answers), [], []

        def answer():
            dialog = QApplication.activeModalWidget()
            if dialog is not None and dialog not in seen and waiting:
                seen.append(dialog)
                try:
                    waiting.pop(0)(dialog)
                except Exception as failure:
                    failures.append(failure)
                    dialog.reject()

        def give_up():
            failures.append(QApplication.activeModalWidget())
            QApplication.closeAllWindows()

        timer = QTimer(interval=5, timeout=answer)
        timer.start()
        # A dialog that stays open would otherwise hang the whole run.
        patience = QTimer(interval=60_000, timeout=give_up)
        patience.start()
        next(action for action in self.menu.actions() if action.text().startswith(text)).trigger()
        wait_until(lambda: not wait or not self.menu.jobs.busy)
        timer.stop()
        patience.stop()
        assert (failures, waiting) == ([], [])


def save_as(path):
    def answer(dialog):
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        QFileDialog.accept(dialog)

    return answer


def press(outcome):
    return lambda dialog: dialog.buttons[outcome].click()


def share_of(image, colour):
    return (pixels(image) == int(colour[1:], 16)).mean()


@pytest.fixture
def window(tmp_path):
    window = Window(tmp_path)
    yield window
    detach(window.menu)
    window.open.close()
    sip.delete(window)
    QgsProject.instance().clear()


SAVE = press(Answer.SAVE)


def test_the_menu_has_four_entries(window):
    assert len(window.menu.actions()) == 4


def test_what_is_typed_for_the_report_is_printed_saved_and_kept_for_maps(window, tmp_path):
    places = layer_of(
        "Places", "Point", [("Point(150 50)", 1, "Le Pré")], ["id:integer", "nom:string"]
    )
    QgsProject.instance().addMapLayer(places)
    (tmp_path / "logo.png").write_bytes(logo())

    def fill(dialog):
        dialog.language.setCurrentText("Français")
        dialog.place.setText("Bourg")
        for comment in dialog.comments.values():
            comment.setPlainText("Notre avis")
        dialog.names.setLayer(places)
        dialog.annex.click()
        with answering(tmp_path / "logo.png"):
            dialog.logo.click()
        SAVE(dialog)

    window.click("Report", fill, save_as(tmp_path / "report"))
    assert window.files == [str(tmp_path / "report.pdf")]
    text = " ".join(pdf_pages(window.files[0]))
    assert all(words in text for words in ("Bourg La consommation", "Notre avis", "Le Pré"))
    assert "Annexe" not in text
    window.open.viewing.show_view(View.CLASSES)
    window.click("Map or chart", SAVE, save_as(tmp_path / "classes.pdf"))
    with writing_in("fr"):
        labels = [swatch.label for swatch in window.open.symbology().swatches]
    assert labels[0] in pdf_pages(tmp_path / "classes.pdf")[0]
    window.open.close()
    saved = load_study(window.open.path)
    assert (saved.report.language, saved.report.omitted) == ("fr", ("annex",))
    assert QImage.fromData(saved.report.logo).pixelColor(5, 5).name() == "#00ff00"
    assert saved.typology.edit(saved.clusters[0].node).comment == "Notre avis"


def test_closing_the_dialog_keeps_what_was_typed_and_layers_that_the_project_lacks(window):
    def type_and_close(dialog):
        dialog.introduction.setPlainText("Dear Mayor")
        dialog.reject()

    window.click("Report", lambda dialog: dialog.reject())
    assert window.open.study.report == ReportSettings()
    window.open.set_report(ReportSettings(background="elsewhere"))
    window.click("Report", type_and_close)
    saved = window.open.study.report
    assert (saved.introduction, saved.background, window.files) == ("Dear Mayor", "elsewhere", [])


@pytest.mark.parametrize("has_layer", [True, False])
def test_zones_come_back_with_the_study_and_each_gets_a_brief(window, tmp_path, has_layer):
    def totals():
        panel = AmountsPanel(window.open)
        wait_until(lambda: not panel.busy)
        return panel

    def each_zone(dialog):
        dialog.annex.click()
        dialog.each_zone.click()
        SAVE(dialog)

    layer = QgsProject.instance().addMapLayer(bands_over(window.open.study, "West", "East"))
    first = totals()
    choose(first.zones.layers, layer.name())
    wait_until(lambda: not first.busy)
    detach(first)
    if not has_layer:
        QgsProject.instance().removeMapLayer(layer)
    window.click("Report", each_zone, save_as(tmp_path / "r.odt"))
    assert sorted(file.stem for file in tmp_path.glob("*.odt")) == ["r", "r - East", "r - West"]
    second = totals()
    assert (second.zones.layers.currentText(), window.open.zones.names) == (
        "Districts",
        ("East", "West"),
    )
    choose(second.zones.layers, "None: the whole study")
    detach(second)
    assert window.open.study.report.zones is None


def test_a_dialog_is_destroyed_before_the_work_that_it_asked_for_starts(window, tmp_path):
    dialogs = []
    window.menu.jobs.busy_changed.connect(lambda: dialogs.append(window.findChildren(QDialog)))
    window.click("Map or chart", SAVE, save_as(tmp_path / "map.svg"))
    assert dialogs[0] == []


def test_the_current_map_has_the_date_and_view_on_screen(window):
    study = window.open.study
    views = {
        View.CLASSES: study.nomenclature.classes["C3"].colour,
        View.WHEN: period_swatches(study)[0].colours[0],
        View.LAND_TAKE: FATES[Fate.OUTLYING][1],
    }
    for view, colour in views.items():
        window.open.viewing.show_view(view)
        for survey in (0, 1):
            window.open.viewing.show_survey(survey)
            window.click("Copy the current map")
            assert (share_of(QApplication.clipboard().image(), colour) > 0.05) == bool(survey)


def test_a_chart_of_the_report_is_copied_alone(window):
    def choose_chart(dialog):
        wait_until(lambda: not dialog.jobs.busy)
        dialog.subject.setCurrentText("Flows between classes")
        dialog.paper.setCurrentIndex(dialog.paper.count() - 1)
        dialog.buttons[Answer.COPY].click()

    window.click("Map or chart", choose_chart)
    width, height = size_in_mm(QApplication.clipboard().image())
    assert (width, height < 80) == (160, True)


def test_the_current_map_has_the_extent_and_layers_on_screen(window):
    land = layer_of("Land cover", "Polygon", [box(300, -900, 900, 900)])
    QgsProject.instance().addMapLayer(land)
    window.canvas.setLayers([land])
    window.canvas.setExtent(QgsRectangle(X0 + 280, Y0 + 30, X0 + 320, Y0 + 70))
    window.click("Copy the current map")
    image = QApplication.clipboard().image()
    assert share_of(image, land.renderer().symbol().color().name()) > 0.1
    assert sum(share_of(image, c.colour) > 0.01 for c in window.open.study.clusters) == 1


def test_the_preview_follows_the_options_and_the_figure_is_saved(window, tmp_path):
    def choose(dialog):
        wait_until(lambda: dialog.preview.is_settled)
        colour = window.open.study.nomenclature.classes["C3"].colour
        assert share_of(dialog.preview.image, colour) == 0
        dialog.subject.setCurrentText("Classes by date")
        dialog.dates.item(0).setCheckState(Qt.CheckState.Unchecked)
        wait_until(lambda: dialog.preview.is_settled)
        assert share_of(dialog.preview.image, colour) > 0.05
        dialog.buttons[Answer.SAVE].click()

    window.click("Map or chart", choose, save_as(tmp_path / "figure.svg"))
    drawing = (tmp_path / "figure.svg").read_text(encoding="utf-8")
    assert "Classes by date" in drawing
    assert ">2010<" in drawing
    assert ">2000<" not in drawing


def test_earlier_frames_are_replaced_only_if_the_planner_agrees(window, tmp_path):
    def frames(dialog):
        dialog.frames.click()
        dialog.dpi.setValue(72)
        SAVE(dialog)

    earlier = tmp_path / "frame_02.png"
    earlier.write_text("earlier")
    for button, files in ((QMessageBox.StandardButton.No, 0), (QMessageBox.StandardButton.Yes, 1)):
        answers = frames, save_as(tmp_path / "frame.png")
        window.click(
            "Map or chart", *answers, lambda box, button=button: box.button(button).click()
        )
        assert (len(window.files), earlier.read_bytes() == b"earlier") == (files, not files)
    assert window.files == [str(tmp_path / "frame_01.png")]


@pytest.mark.parametrize("stage", ["Laying out", "Writing"])
def test_a_cancel_leaves_no_file(window, tmp_path, stage):
    jobs, out = window.menu.jobs, tmp_path / "out"
    out.mkdir()
    jobs.progressed.connect(
        lambda now, done: stage in now and done > 0 and QTimer.singleShot(0, jobs.cancel)
    )
    window.click("Report", SAVE, save_as(out / "report.pdf"))
    assert (list(out.iterdir()), window.files, window.errors) == ([], [], [])
    assert all(action.isEnabled() for action in window.menu.actions())


def test_a_failed_write_is_reported(window, tmp_path):
    window.click("Map or chart", SAVE, save_as(tmp_path / "map.pdf"), wait=False)
    (tmp_path / "map.pdf").mkdir()
    wait_until(lambda: window.errors)
    assert "map.pdf" in window.errors[0].cause
    assert not window.menu.jobs.busy


def test_a_figure_opens_in_the_designer_and_outlives_the_study(window, tmp_path):
    window.click("Map or chart", press(Answer.DESIGN))
    project, (layout,) = QgsProject.instance(), window.layouts
    name, colours = layout.name(), [cluster.colour for cluster in window.open.study.clusters]
    assert project.write(str(tmp_path / "plan.qgz"))
    project.clear()
    window.open.path.unlink()
    assert project.read(str(tmp_path / "plan.qgz"))
    layout = project.layoutManager().layoutByName(name)
    image = QgsLayoutExporter(layout).renderPageToImage(0, dpi=100)
    assert sum(isinstance(item, QgsLayoutItemMap) for item in layout.items()) == 1
    assert all(share_of(image, colour) > 0.01 for colour in colours)
    labels = [item for item in layout.items() if isinstance(item, QgsLayoutItemLabel)]
    assert any(label.currentText().startswith("[% 1 %]") for label in labels)


def test_the_report_opens_in_the_designer_with_all_its_pages(window, tmp_path):
    window.click("Report", SAVE, save_as(tmp_path / "report.pdf"))
    window.click("Report", press(Answer.DESIGN))
    settings = QgsLayoutExporter.PdfExportSettings()
    QgsLayoutExporter(window.layouts[0]).exportToPdf(str(tmp_path / "designed.pdf"), settings)
    direct, designed = (pdf_pages(tmp_path / f"{name}.pdf") for name in ("report", "designed"))
    assert len(direct) == len(designed) > 4
