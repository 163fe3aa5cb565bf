"""Figures and other views of the results."""

# How many expressions get a figure by default. Drawing costs more than fitting.
FIGURES = 24
