"""The SPIR-V reader."""
