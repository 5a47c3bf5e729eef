"""Entries, their YAML files, the read cache, the registry and the state folder."""
