"""The lettered parts of the HUD: its bars, captions and inspector."""
