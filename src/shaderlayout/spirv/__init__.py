"""SPIR-V itself: its numbers, its words in and out, and Vulkan's rules for its buffers."""
