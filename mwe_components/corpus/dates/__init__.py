"""Reading dates, and dividing time into periods."""
