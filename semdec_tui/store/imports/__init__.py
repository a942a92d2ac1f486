"""Responses that other tools collected."""
