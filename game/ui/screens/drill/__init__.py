"""The screens of the spotting drill."""
