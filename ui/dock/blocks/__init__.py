"""One block at a time: its lineage, its class, and the data check."""
