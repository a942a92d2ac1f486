"""Whatever sends requests, and the grading of what comes back."""
