"""The Python calls that need several of the parts below at once."""
