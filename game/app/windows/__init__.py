"""Real windows, and what each shows."""
