import pytest
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtGui import QTextDocumentFragment
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QLineEdit

from support.projects import wait_until
from support.pruner import LEFT, PLAIN
from support.studies import strips, study_of
from urban_fabric.core.classes.dissimilarity import TABLE_2
from urban_fabric.core.clustering.teaching import unmet
from urban_fabric.core.common.i18n import writing_in
from urban_fabric.core.formats.dissimilarity import read_dissimilarity

Role = Qt.ItemDataRole


@pytest.fixture
def dialog(pruner):
    return pruner.option("Dissimilarity…")


def cell(dialog, row, column):
    codes = [land.code for land in dialog.grid.table.classes]
    return dialog.grid.table.index(codes.index(row), codes.index(column))


def type_in(dialog, row, column, text):
    grid, index = dialog.grid, cell(dialog, row, column)
    grid.scrollTo(index)
    QTest.mouseClick(grid.viewport(), LEFT, PLAIN, grid.visualRect(index).center())
    QTest.keyClick(grid, text[0])
    editor = grid.indexWidget(index)
    QTest.keyClicks(editor, text[1:])
    QTest.keyClick(editor, Qt.Key.Key_Return)
    QApplication.processEvents()


def answer_file_dialog(path):
    def answer():
        name = QApplication.activeModalWidget().findChild(QLineEdit, "fileNameEdit")
        name.setText(str(path))
        QTest.keyClick(name, Qt.Key.Key_Return)

    QTimer.singleShot(0, answer)


def mark(dialog, first, second, verdict):
    for box, text in ((dialog.teaching.first, first), (dialog.teaching.second, second)):
        assert box.findText(text) >= 0
        box.setCurrentText(text)
    QTest.mouseClick(getattr(dialog.teaching, verdict), LEFT)


def propose(dialog):
    QTest.mouseClick(dialog.teaching.propose, LEFT)
    wait_until(lambda: not dialog.teaching.jobs.busy)


@pytest.fixture
def taught(dialog):
    """The window with a proposal for two marks that the default table contradicts."""
    QTest.mouseClick(dialog.teach, LEFT)
    mark(dialog, "houses", "dense town fabric", "alike")
    mark(dialog, "houses", "dense houses and flats", "different")
    propose(dialog)
    return dialog


def test_a_typed_value_goes_both_ways_and_rebuilds_only_the_tree(pruner, dialog):
    before, shade = pruner.open.study, cell(dialog, "C9", "C3").data(Role.BackgroundRole)
    type_in(dialog, "C3", "C9", "0.5")
    assert cell(dialog, "C9", "C3").data() == "0.5"
    assert cell(dialog, "C9", "C3").data(Role.BackgroundRole).lightness() > shade.lightness()
    type_in(dialog, "C1", "C2", "7")
    pruner.wait()
    study = pruner.open.study
    assert study.dissimilarity == TABLE_2.with_value("C3", "C9", 0.5).with_value("C1", "C2", 7)
    assert study.tree.linkage.tolist() != before.tree.linkage.tolist()
    assert study.blocks is before.blocks and study.evolution is before.evolution


def test_reset_and_undo_show_in_the_grid(pruner, dialog):
    assert not dialog.reset.isEnabled()
    with writing_in("fr"):
        type_in(dialog, "C3", "C9", "1,25")
    pruner.wait()
    QTest.mouseClick(dialog.reset, LEFT)
    pruner.wait()
    assert (pruner.open.study.dissimilarity, cell(dialog, "C3", "C9").data()) == (TABLE_2, "4")
    pruner.open.undo()
    assert cell(dialog, "C3", "C9").data() == "1.25"


@pytest.mark.parametrize("text", ["0", "-2", "far", "1e9", "?"])
def test_a_wrong_value_is_refused_by_its_cell(pruner, dialog, text):
    type_in(dialog, "C3", "C9", text)
    assert "row C3, column C9" in dialog.notice.label.text()
    assert (cell(dialog, "C3", "C9").data(), pruner.open.can_undo) == ("4", False)


def test_the_diagonal_cannot_be_edited(dialog):
    assert not cell(dialog, "C3", "C3").flags() & Qt.ItemFlag.ItemIsEditable


def test_classes_that_the_study_lacks_are_shown_on_request(pruner_with):
    dialog = pruner_with(study_of(strips("C9>C3", "C9>C9"))).option("Dissimilarity…")
    assert [land.code for land in dialog.grid.table.classes] == ["C3", "C9"]
    dialog.all_classes.click()
    assert dialog.grid.table.rowCount() == 11


def test_a_users_class_codes_stay_text(pruner_with):
    dialog = pruner_with(study_of(strips("<b R&D>wood", "wood>wood"))).option("Dissimilarity…")
    tip = cell(dialog, "<b R&D", "wood").data(Role.ToolTipRole)
    assert QTextDocumentFragment.fromHtml(tip).toPlainText() == "<b R&D ↔ wood = 1"


@pytest.mark.parametrize(("typed", "written"), [("mine", "mine.xlsx"), ("mine.csv", "mine.csv")])
def test_an_exported_table_can_be_imported(pruner, dialog, tmp_path, typed, written):
    type_in(dialog, "C3", "C9", "1.5")
    answer_file_dialog(tmp_path / typed)
    QTest.mouseClick(dialog.save, LEFT)
    wait_until(lambda: not dialog.files.busy)
    edited = TABLE_2.with_value("C3", "C9", 1.5)
    assert read_dissimilarity(tmp_path / written) == edited
    QTest.mouseClick(dialog.reset, LEFT)
    answer_file_dialog(tmp_path / written)
    QTest.mouseClick(dialog.load, LEFT)
    wait_until(lambda: not dialog.files.busy)
    pruner.wait()
    assert pruner.open.study.dissimilarity == edited


@pytest.mark.parametrize(
    ("content", "cause"), [(",C3,C9\nC3,0,1\nC9,1,0\n", "lacks"), ("hello\n", "No table")]
)
def test_a_file_that_will_not_do_changes_nothing(pruner, dialog, tmp_path, content, cause):
    (tmp_path / "table.csv").write_text(content)
    dialog.import_file(str(tmp_path / "table.csv"))
    wait_until(lambda: not dialog.files.busy)
    assert cause in dialog.notice.label.text()
    assert not pruner.open.can_undo


def test_a_proposal_shows_as_a_difference_and_changes_nothing_until_accepted(pruner, taught):
    pairs, tree = pruner.open.study.settings.tree.pairs, pruner.tree
    assert len(pairs) == 2 and unmet(TABLE_2, pairs)
    assert cell(taught, "C3", "C1").data().startswith("3→2")
    assert cell(taught, "C3", "C4").data().startswith("2→2.")
    assert pruner.open.study.dissimilarity == TABLE_2
    QTest.mouseClick(taught.take, LEFT)
    pruner.wait()
    assert unmet(pruner.open.study.dissimilarity, pairs) == []
    assert pruner.tree is not tree and not taught.take.isVisible()
    propose(taught)
    assert taught.notice.label.text() == "The table already respects your pairs."


def test_a_rejected_proposal_leaves_the_table_and_keeps_the_pairs(pruner, taught):
    QTest.mouseClick(taught.drop, LEFT)
    assert cell(taught, "C3", "C1").data() == "3"
    assert (pruner.open.study.dissimilarity, taught.teaching.marks.count()) == (TABLE_2, 2)


def test_a_proposal_lapses_when_a_pair_is_removed(pruner, taught):
    taught.teaching.marks.setCurrentRow(0)
    QTest.mouseClick(taught.teaching.remove, LEFT)
    assert [alike for _, _, alike in pruner.open.study.settings.tree.pairs] == [False]
    assert not taught.take.isVisible()


def test_a_pair_has_one_mark_and_each_mark_brings_a_new_pair(pruner, taught):
    mark(taught, "dense town fabric", "houses", "different")
    for _ in range(10):
        QTest.mouseClick(taught.teaching.alike, LEFT)
    pairs = pruner.open.study.settings.tree.pairs
    assert [alike for _, _, alike in pairs] == [False] * 2 + [True] * 10


def test_a_mark_made_while_the_tree_is_rebuilt_is_kept(pruner, dialog):
    QTest.mouseClick(dialog.teach, LEFT)
    dialog.grid.table.setData(cell(dialog, "C3", "C9"), "2")
    assert pruner.open.jobs.busy
    QTest.mouseClick(dialog.teaching.alike, LEFT)
    pruner.wait()
    settings = pruner.open.study.settings.tree
    assert (len(settings.pairs), settings.dissimilarity) == (1, TABLE_2.with_value("C3", "C9", 2))


def test_two_branches_can_be_paired_from_the_tree(pruner):
    first, second, *_ = pruner.pruning
    pruner.click(pruner.label(first))
    pruner.right_click(
        pruner.label(second), "Teach the dissimilarity", "This is like the outlined branch"
    )
    study = pruner.open.study
    ((*histories, alike),) = study.settings.tree.pairs
    clusters = study.cluster_of_history[list(map(study.histories.sequences.index, histories))]
    assert (clusters.tolist(), alike) == ([0, 1], True)
    assert pruner.dialog.teaching.marks.isVisible()
