"""What the app has open, folded from events. Nothing here draws."""
