"""Synonym sets, and how well a pair resists the replacement of its words."""
