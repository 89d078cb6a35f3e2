"""What a player can ask for, and which key asks for it."""
