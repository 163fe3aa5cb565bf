"""The usages of an expression over time."""
