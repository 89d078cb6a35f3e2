"""This package is the one-against-one fight. `duel.py` has the rules, and `mode.py` plays them in a window.

`padlock.py`, `snap_views.py`, `speed_keeper.py` and `practice.py` help the player, and `overlay.py` is the HUD.
`tracers.py`, `smoke.py`, `aftermath.py` and `sounds.py` show the fight, and change no result.
`recorder.py` and `logbook.py` store it.
"""
