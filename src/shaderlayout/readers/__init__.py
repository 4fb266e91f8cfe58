"""One folder for each input language. Each has `read`, which returns a `Shader`."""
