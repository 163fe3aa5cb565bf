"""Counting and ranking candidate expressions."""
