"""This package holds the `fairness` command, which shows the displays that each model favours and what cheating gains.

Start with `plan.py`, which lists the setups to measure. `measurement.py` measures them on the processes of
`workers.py`, using `exploits.py` to try each trick, and fills in the results of `result.py`. `summary.py`,
`document.py` and `data.py` turn those into words, a document, and JSON or CSV.
"""
