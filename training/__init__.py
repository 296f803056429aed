"""Trains the local fact reader. `training/README.md` has the commands and the format of the lines."""
