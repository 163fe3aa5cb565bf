"""Word vectors, and the topics of the passages in which words and expressions occur."""
