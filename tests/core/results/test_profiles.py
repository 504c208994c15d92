"""The figures behind the charts, against plain loops over the histories."""

from collections import Counter
from itertools import groupby

import numpy as np
import pytest

from support.charts import divided_study, long_series_study, measured_study, wordy_study
from support.studies import published_study, sample_study, strips, study_of
from urban_fabric.core.evolution.graph import lineage
from urban_fabric.core.results import profiles
from urban_fabric.core.study.settings import Weighting


def everything(study, by=Weighting.PATHS):
    return profiles.weigh(study, np.arange(len(study.histories.paths)), by)


@pytest.mark.parametrize("by", Weighting)
@pytest.mark.parametrize("make", [sample_study, wordy_study])
def test_shares_equal_a_count_over_the_histories(make, by):
    study = make()
    codes = [*study.clustering.encoded.codes, "-"]
    weights = study.histories.paths if by is Weighting.PATHS else study.histories.hectares
    for node in study.typology.pruning:
        histories = study.clustering.histories_under(node)
        classes, changes = np.zeros((len(study.dates), len(codes))), np.zeros(len(study.dates) - 1)
        flows, chronologies = np.zeros((len(changes), len(codes), len(codes))), Counter()
        for history in histories:
            share = weights[history] / sum(weights[h] for h in histories)
            sequence = study.histories.sequences[history]
            known = [(at, code) for at, code in enumerate(sequence) if code != "-"]
            chronologies[tuple(code for code, _ in groupby(code for _, code in known))] += share
            for at, code in enumerate(sequence):
                classes[at, codes.index(code)] += share
            for at, (old, new) in enumerate(zip(sequence, sequence[1:])):
                flows[at, codes.index(old), codes.index(new)] += share
            for (_, old), (at, new) in zip(known, known[1:]):
                changes[at - 1] += share * (old != new)
        group = profiles.weigh(study, histories, by)
        assert np.allclose(profiles.class_shares(study, group), classes)
        assert np.allclose(profiles.change_shares(study, group), changes)
        every = np.arange(len(study.dates)), np.arange(len(codes))
        assert np.allclose(profiles.class_flows(study, group, *every), flows)
        commonest = profiles.commonest_chronologies(study, group, 1000)
        assert dict(commonest) == pytest.approx(dict(chronologies))
        assert [share for _, share in commonest] == sorted(dict(commonest).values(), reverse=True)


@pytest.mark.parametrize("make", [measured_study, long_series_study])
def test_spread_gives_the_percentiles_of_one_row_per_path(make):
    study = make()
    series = study.histories.series[:, :, 0]
    found = profiles.spread(series, everything(study))
    for date, values in enumerate(series[study.histories.of_path].T):
        known = np.sort(values[~np.isnan(values)])
        ranks = [-(-tenths * len(known) // 10) - 1 for tenths in (1, 5, 9)]
        np.testing.assert_equal(found[:, date], known[ranks] if len(known) else np.nan)


def test_lines_are_weighed_by_paths_since_they_have_no_ground():
    group = everything(long_series_study(), Weighting.HECTARES)
    assert (group.by, group.total) == (Weighting.PATHS, 30)


def test_built_form_is_taken_over_all_the_blocks_together():
    study = published_study()
    density, size = profiles.built_form(study, study.tree.root)
    for at, survey in enumerate(study.blocks.surveys):
        count = survey.measures["buildings"]
        built = np.nansum(survey.measures["size_mean"] * count)
        assert density[at] == pytest.approx(built / survey.measures["area"].sum(), rel=1e-3)
        assert size[at] == pytest.approx(built / count.sum(), rel=1e-3)
    assert profiles.built_form(divided_study(), 0) is None


def test_a_missing_date_is_no_change_of_class():
    study = study_of(strips("C9>->C9", "C9>->C3", "->C3>C3", "C1>C1>C1"))
    changing = [study.histories.sequences[h] for h in profiles.changing_class(study)]
    assert changing == [("C9", "-", "C3")]


def test_a_crowded_lineage_keeps_a_place_to_count_the_rest():
    study = divided_study(12)
    row = study.classes.codes[0].index("C9")
    found = lineage(study.evolution, 0, row)
    assert [len(rows) for rows in profiles.order_lineage(study, found, 0, 5)] == [1, 1, 4, 1]
    assert [len(rows) for rows in profiles.order_lineage(study, found, 0, 12)] == [1, 1, 12, 1]
