"""Which candidates are new, rising, falling, vanished or passing."""
