"""How idiomatic expressions and usages are: compositionality and incongruence."""
