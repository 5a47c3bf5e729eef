"""Importing other tools' memory, and exporting gitproj's."""
