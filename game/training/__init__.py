"""Staircases, rounds, scores and their history."""
