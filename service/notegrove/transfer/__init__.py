"""Moves memories in and out in bulk: export, restore, folder sync and captured turns."""
