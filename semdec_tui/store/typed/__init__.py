"""Files that people type or save: what presets, imports and the config share."""
