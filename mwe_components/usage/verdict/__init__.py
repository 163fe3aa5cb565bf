"""Judging whether usages changed, and describing them."""
