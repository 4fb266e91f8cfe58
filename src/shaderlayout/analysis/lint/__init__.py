"""Hazards and wasted bytes. `linting` lists the checks; each is a function of a shader."""
