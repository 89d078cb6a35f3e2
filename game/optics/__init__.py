"""From the world to an eye: the camera, the screen, the monitor, sight lines and haze rows."""
