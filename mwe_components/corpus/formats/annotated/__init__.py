"""Formats that have a token on each line, with its annotation."""
