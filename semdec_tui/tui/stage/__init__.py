"""The stage view: one sentence told in steps, for a projector."""
