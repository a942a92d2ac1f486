"""The Python API. Its names are at the top of the package."""
