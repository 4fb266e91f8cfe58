"""Keeping a project right: what its configuration and its baseline do to the pairs found in it.

Each step takes a `ProjectResult` and gives another.

amending.py      adds the `[[check]]` pairs
expectations.py  compares the pairs, and the blocks with no host, with `[expect]`
baseline.py      sets aside the findings that the project has accepted
running.py       one run with all of these, for the command and for `assert_matches`
template.py      the text that `init` writes
"""
