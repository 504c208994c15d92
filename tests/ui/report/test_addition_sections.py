"""The report's chapters on episodes and on another study's clusters."""

from support.further import with_fronts, with_reuse
from support.studies import sample_study, strips, study_of
from urban_fabric.ui.report.document import ReportOptions, compose_report
from urban_fabric.ui.report.page import Grid, Label


def contents(study):
    draft = compose_report(study, ReportOptions())
    return [item.content for page in draft.pages for item in page.items]


def words(study):
    return " ".join(" ".join(c.text.split()) for c in contents(study) if isinstance(c, Label))


def test_the_chapters_are_there_only_when_the_study_has_their_result():
    plain = study_of(strips("C9>C3", "C9>C9"))
    texts = "Neighbours that change together", "no neighbours", "a cluster of “Other town”"
    whole = words(with_reuse(with_fronts(plain, "area"), plain))
    assert [text in whole for text in texts] == [True] * 3
    assert not any(map(words(plain).__contains__, texts))


def test_the_table_of_episodes_has_the_studys_figures():
    study = with_fronts(sample_study())
    grids = [each for each in contents(study) if isinstance(each, Grid)]
    rows = [[cell.label.text for cell in row if cell.label.text] for g in grids for row in g.rows]
    first = study.episode_set.episodes[0]
    expected = ["1. Rise", str(first.start), str(first.end), str(first.objects)]
    assert [*expected, f"{first.hectares:.1f}"] in [row[-5:] for row in rows]
