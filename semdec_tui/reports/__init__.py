"""From sessions to tables, figures and files."""
