"""The tree that the planner prunes, with its controls."""
