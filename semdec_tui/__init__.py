"""Semantic deception in language models."""
