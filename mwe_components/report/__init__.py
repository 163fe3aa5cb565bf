"""Figures and other views of the results."""
