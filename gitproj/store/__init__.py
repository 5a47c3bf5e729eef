"""What is shared: entries and their YAML files."""
