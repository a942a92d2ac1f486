"""Presets: named sets of stimuli."""
