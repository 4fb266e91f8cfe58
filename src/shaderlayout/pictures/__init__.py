"""Layouts for people to look at."""
