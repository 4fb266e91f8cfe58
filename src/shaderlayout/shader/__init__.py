"""What every reader returns: a shader with its blocks, resources and entry points."""
