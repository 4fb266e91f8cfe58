"""One declaration under several rule sets, and a form of it that is the same in all."""
