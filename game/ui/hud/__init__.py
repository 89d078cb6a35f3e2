"""This package draws one window's frame: the pictures of the flight, and the interface (the HUD) over them.

The HUD never sees the game. For each frame it receives a `FrameState`, which is a snapshot of the game, and an
`Overlay`, which is what the current mode adds. The window's `View` says which panes and panels the player wants.
Start reading at `painter.py`, which puts a frame together in two steps.

1. `Painter.lay_out` decides where everything goes, and draws nothing in the window. It projects the aircraft for each
   pane, gives each panel a rectangle (`placement.py`) and each pane a viewport (`viewports.py`), and fits a newly
   opened map to the aircraft (`map.py`). That fit is the only change that the HUD makes to the view.
2. `Painter.paint` draws that plan from back to front, and changes neither the game nor the view. It draws
   - the pictures, which come from the renderer, or else the full map (`map.py`);
   - the head-up display, the selection's brackets, the labels and the loupe (`marks.py`, `labels.py`);
   - the model's card and the inspector (`bars.py`, `inspector.py`), or else the panes' captions (`captions.py`);
   - the chart and the inset map;
   - the mode's overlay, such as the flight gauges (`gauges.py`);
   - the bar of hints (`bars.py`) and the notices.

The result is a `HitMap`, which records where everything was drawn so that a click can be looked up. Slow figures, such
as detection ranges, are requested from a queue, and appear in a later frame.

Most sizes are multiples of `size_px`, the size of the body text, so the whole interface scales with the window.
"""
