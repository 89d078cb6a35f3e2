"""This package holds the `fairness` command, which shows the displays that each model favours and what cheating gains.

A "trick" is a way to cheat: halving the resolution, zooming, or a "lie", which is giving the model a false size,
distance or brightness for the monitor. A "setup" is one display with a field of view and a background.

Start with `plan.py`, which lists the setups to measure. `measurement.py` measures them on the processes of
`workers.py`, using `exploits.py` to try each trick, and fills in the results of `result.py`. `summary.py`,
`document.py` and `data.py` turn those into words, a document, and JSON or CSV.
"""
