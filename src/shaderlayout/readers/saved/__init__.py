"""Saved layouts, read back into the very types that were saved."""
