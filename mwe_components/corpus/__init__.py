"""From users' files to tokens on disk."""
