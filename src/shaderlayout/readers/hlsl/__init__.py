"""HLSL, read as DXC reads it for Direct3D or for Vulkan."""
