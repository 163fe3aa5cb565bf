"""The store, in which a corpus is kept once it is tokenised."""
