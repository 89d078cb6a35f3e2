"""Visibility models: the built-in ones, and users' formulas."""
