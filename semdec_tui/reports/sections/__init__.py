"""Results put into words, tables and charts: a module for each section of a report."""
