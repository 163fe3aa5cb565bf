"""Writing results safely: staging, records, tables and tagged text."""
