"""This package says where each aircraft is at a given time.

Start with `traffic.py`, which defines the `Motion` interface. `routes.py` implements it for a level's scripted flights,
and `piloted.py` for aircraft that are flown with the model in `flight_model.py`.
"""
