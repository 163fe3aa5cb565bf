"""Word vectors, for the corpus's own thesaurus and for the diagnostics."""
