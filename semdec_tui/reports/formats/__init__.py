"""A report as text, data, a page or pictures: a module for each format."""
