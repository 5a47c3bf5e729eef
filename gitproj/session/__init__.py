"""An assistant session's life: its phases, the files that it changed, and extraction."""
