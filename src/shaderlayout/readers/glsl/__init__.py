"""The GLSL reader: preprocess, parse the declarations, then resolve what a layout needs."""
