"""Stages scenes, draws them and asks the eye: ranges, costs and verdicts."""
