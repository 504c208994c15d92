"""Drives the real QGIS under Xvfb, with the plugin installed from its zip in a clean profile."""

import pytest

from desktop import play_scene


@pytest.fixture
def play(tmp_path):
    """Play a scene of tests/scenes, whose assertions are the test's."""
    return lambda scene, *arguments: play_scene(tmp_path, f"scenes.{scene}", *arguments)


def test_the_sample_runs_from_the_dock_and_the_map_follows_the_cut(play):
    play("main_job.sample")


def test_olemps_malta_and_lausanne_run_from_the_dock(play, shared_data):
    play("main_job.real_data", str(shared_data))


def test_a_fault_is_explained_and_a_cancel_leaves_nothing(play):
    play("main_job.faults_and_cancel")


def test_the_map_and_the_dock_work_together(play):
    play("on_the_map.everything")


def test_the_dock_opens_wide_and_shares_its_side_as_a_tab(play):
    play("fitting.beside_the_toolbox")


def test_nothing_is_clipped_in_french_at_200_percent_in_a_dark_theme(tmp_path):
    look = {"screen": "2732x1536", "locale": "fr", "theme": "Night Mapping"}
    scaling = {"QT_SCALE_FACTOR": "2", "QT_FONT_DPI": "96"}
    play_scene(tmp_path, "scenes.fitting.nothing_is_clipped", **look, **scaling)


def test_totals_episodes_and_reused_clusters_reach_the_map(play):
    play("going_further.everything")


def test_work_comes_back_with_its_project_after_a_move(play):
    play("keeping_work.reopening")


def test_a_study_is_drawn_in_a_new_project_after_two_runs(play):
    play("keeping_work.new_project_after_two_runs")


def test_closing_removing_or_unloading_at_any_time_is_safe(play):
    play("keeping_work.interruptions")


def test_fifty_rounds_leave_nothing_behind(play):
    play("keeping_work.rounds", 50)
