"""The pipelines that `generate --api` writes.

`grouping` decides which entry points share a pipeline layout: those that the user names together,
and of the rest those whose files are named alike. `describing` links each group, applies the
user's choices, and gives the plain records of `codegen/pipelines`, which must be the same under
every open reading. `inputs` is the way in.
"""
