"""This package predicts how visible an aircraft is, by rendering it and showing the pictures to the observer (`eye`).

Start with `viewer.py`, which says who is looking, and `stimulus.py`, which converts pixels to the observer's input.
`verdict.py` then judges an aircraft where it is now, and `ranges.py` finds how far away a posed `Target` can be seen.
`prediction_queue.py` runs both between frames, and `ranking.py` compares models by their ranges.
"""
