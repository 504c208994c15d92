"""The measures of blocks, and the buildings that came and went."""
