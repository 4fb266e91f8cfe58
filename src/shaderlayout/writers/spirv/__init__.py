"""Blocks as SPIR-V."""
