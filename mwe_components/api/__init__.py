"""What users call: a function per job, and the results that it returns."""
