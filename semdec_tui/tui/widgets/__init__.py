"""Widgets: each draws what its screen hands it."""
