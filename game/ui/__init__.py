"""The interface: a toolkit of text, widgets, pages and charts, and the view that a window has of the flight."""
