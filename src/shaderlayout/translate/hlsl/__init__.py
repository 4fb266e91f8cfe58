"""From the typed tree to HLSL."""
