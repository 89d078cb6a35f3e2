"""Figures for people and programs: text, CSV, JSON, HTML and sheets."""
