"""The layout engine, the rule sets that drive it, and its reasons in words."""
