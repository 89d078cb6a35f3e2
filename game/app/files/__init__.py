"""The files in use while the game runs: opening them, watching them and reloading them."""
