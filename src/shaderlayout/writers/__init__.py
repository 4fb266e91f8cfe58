"""One file or folder for each output."""
