"""What is counted from a finished study, for charts, tables and the report."""
