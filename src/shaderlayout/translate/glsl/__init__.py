"""From GLSL to the typed tree."""
