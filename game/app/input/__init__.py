"""From keys and clicks to commands."""
