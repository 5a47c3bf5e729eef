"""Keeping the index true to the files and the turns."""
