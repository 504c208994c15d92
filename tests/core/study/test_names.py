"""Names of clusters in which some ground changed and some did not."""

import pytest

from support.studies import strips, study_of


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        (["C9>C3"] * 4, "Open land, partly → houses"),
        (["C3>C2"] * 4, "Open land unchanged; houses → housing blocks"),
        (["C9>C1", "C9>C2", "C9>C3", "C9>C8"], "Open land, partly changed"),
    ],
)
def test_a_name_repeats_no_class_and_tells_no_story_that_few_blocks_share(changes, name):
    study = study_of(strips(*["C9>C9"] * 4, *changes))
    assert study.name(study.tree.root) == name
