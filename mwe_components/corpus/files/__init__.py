"""Finding and opening files, and reading the cells of tables."""
