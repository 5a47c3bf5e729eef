"""What comes back out of the memory: the brief, recall, search and `why`."""
