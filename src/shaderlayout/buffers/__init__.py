"""Moving values between NumPy and a layout's bytes. Only this folder needs NumPy to be loaded."""
