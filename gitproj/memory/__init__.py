"""The rules: which project, what it shows, what a turn writes, and the one path by which files change."""
