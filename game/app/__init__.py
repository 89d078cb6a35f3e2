"""Windows, the loop, the controls and everything drawn over the picture."""
