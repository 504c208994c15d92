"""The list of clusters, and the charts that explain each."""
