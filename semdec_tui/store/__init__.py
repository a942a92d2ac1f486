"""Presets, config and session files."""
