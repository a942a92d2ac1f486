"""Session files: TOML records that only grow."""
