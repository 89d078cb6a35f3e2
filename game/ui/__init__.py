"""The toolkit: text, widgets, pages and charts."""
