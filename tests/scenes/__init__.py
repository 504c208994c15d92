"""Scenes that run inside the real QGIS, each started by a test of tests/test_desktop.py."""
