"""How the frequency of expressions changes over time. Both trainers use it."""
