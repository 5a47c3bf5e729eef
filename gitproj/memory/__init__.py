"""The rules: detection, a turn, the brief, undo, publishing, import and extraction."""
