"""Questions put to the user, each over the screen that raised it."""
