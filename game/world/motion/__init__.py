"""Where each aircraft is at time t."""
