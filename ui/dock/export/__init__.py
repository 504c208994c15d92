"""The Export menu: maps, figures and the report."""
