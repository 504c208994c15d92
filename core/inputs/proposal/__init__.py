"""Guessing what each of a project's layers is for."""
