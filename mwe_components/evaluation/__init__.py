"""Scoring results against labels."""
