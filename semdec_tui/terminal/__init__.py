"""Styled lines, bars and colours, for screens and printed reports."""
