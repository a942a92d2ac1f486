"""A live run and a replay, both as one stream of events."""
