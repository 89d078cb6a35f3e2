"""A world and a view in, a surface out."""
