"""The part of the dock where a study is set up."""
