"""What is private to a user or a clone: databases, the index, the registry and settings."""
