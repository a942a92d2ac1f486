"""The one error type that users see."""


class SemdecError(Exception):
    """Bad input or an impossible request. The message names the cause, in words for the user."""
