"""Running work in threads, in local processes or on a cluster."""
