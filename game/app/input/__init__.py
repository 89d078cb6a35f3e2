"""From keys and clicks to commands, and what each command does."""
