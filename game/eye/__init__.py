"""The observer: what an eye can see. It knows no renderer."""
