"""What the source languages share: tokens, the preprocessor and constant expressions."""
