"""A saved session as the events of a run, on a timeline. Nothing here makes a request."""
