"""Editing and teaching how different each class is from each other."""
