"""Users' labelled examples and names for usages, and fitting to them."""
