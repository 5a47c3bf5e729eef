"""Publishing entries through git, and telling what a push would send."""
