"""Turns the elements of a PMML document into functions over whole columns."""
