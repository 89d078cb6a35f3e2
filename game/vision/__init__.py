"""How big and how faint: the camera, the models, haze and the observer."""
