"""This package turns the results of commands into output.

A feature describes a report once, as a `Document` of headings, paragraphs, tables and pictures. Start with `model.py`,
which defines those. `text.py` writes a document for a terminal, and `html.py` writes it as a web page, with the CSS in
`stylesheets.py`. `output.py` handles JSON, CSV, messages and progress lines.
"""
