"""Fitting the temporal mixture to a sample of occurrences."""
