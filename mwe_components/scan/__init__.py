"""Choosing what to trace: the named targets, the marked spans, or what a scan finds."""
