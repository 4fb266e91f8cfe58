"""The other side of `check`: types of C, C++, Rust and Python, as their own tools lay them out.

We never work out a host's layout. Its compiler does, and `dwarf` reads the answer.
"""
