"""Aircraft as pixels."""
