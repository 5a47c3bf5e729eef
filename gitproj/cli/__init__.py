"""The commands, and everything that is shown to a person."""
