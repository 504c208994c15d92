"""The built-up edge: where buildings make town of the ground, and how it cuts street blocks."""
