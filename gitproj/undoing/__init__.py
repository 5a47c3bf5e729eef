"""Taking entries back and bringing them back. It is not called `undo`, which is a function of the API."""
