"""The report's chapters. Each is a function that adds to the flow of pages."""
