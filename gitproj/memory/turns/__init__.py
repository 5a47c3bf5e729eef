"""What a turn writes, and what is kept of it."""
