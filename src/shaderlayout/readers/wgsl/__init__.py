"""The WGSL reader."""
