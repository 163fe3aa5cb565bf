"""Counting n-grams and pairs exactly, in bounded memory."""
