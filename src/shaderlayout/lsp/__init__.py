"""The language server, `shaderlayout lsp`.

The server's own process only speaks the protocol. Each project folder has two more processes, whose
current folder it is, so that they read it exactly as `check .` does:

    editor <-> server.py <-> project.py -+-> analyzer.py   answers about open shaders, at once
                                         +-> indexer.py    checks the project, at low priority

Say that a member is added to `lit.frag`. The analyzer reads the new text, lints it, and checks its
pairs again with the host's layouts that the last *index* holds, so it never waits for libclang.
Once typing pauses, the indexer finds and checks all pairs again, and hands over a new index. It
redoes only the work whose files have changed (`memory.py`). After an edit to a host, the pairs of
that file have no answer until the indexer has read it.

protocol.py      pygls, made to answer malformed messages
workers.py       calling an object in another process
documents.py     the open documents, and URIs
places.py        from paths and spans to URIs and UTF-16 ranges, and back
workspace.py     a `Workspace` that keeps what it has read from one edit to the next
watching.py      noticing changed files
index_run.py     one run of the indexer; index.py has what it hands to the analyzer
open_shaders.py  how the analyzer reads a document; live_diagnostics.py has all that it underlines
declarations.py  the members, structs and blocks that a file declares, with all their layouts

`hover.py`, `hints.py`, `diagnostics.py`, `actions.py`, `fixes.py`, `navigation.py` and
`byte_map.py` make the answers, as plain JSON.
"""
