"""From rasters of classes or of years to blocks, and to paths that follow each cell."""
