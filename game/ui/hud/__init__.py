"""What is drawn over the flight."""
