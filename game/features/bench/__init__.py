"""This package is the `bench` command, which times whole frames of the real main loop on synthetic scenes."""
