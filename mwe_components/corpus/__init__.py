"""Readers, dates and periods, and the store."""
