"""Arguments in, text out. Nothing outside this folder prints or exits."""
