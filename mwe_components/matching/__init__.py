"""Array finders for n-grams, pairs and targets, and the token arrays that they search."""
