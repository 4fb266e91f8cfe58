"""Source positions, diagnostics, the error classes and the limits on input."""
