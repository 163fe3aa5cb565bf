"""What users say about usages: labelled examples and names."""
