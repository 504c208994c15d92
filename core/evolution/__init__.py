"""From blocks to links, paths and sequences."""
