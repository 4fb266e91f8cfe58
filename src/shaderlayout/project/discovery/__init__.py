"""`check FOLDER`: find a project's shaders and host types, pair them, and check each pair.

files.py         the shaders, hosts and build files in the folder
settings.py      how each shader is compiled and each host is built
subjects.py      the blocks and the structs inside them, once for each declaration
switches.py      the blocks that exist only under a macro
host_index.py    the structs that host files define, from a quick scan of their text
evidence_*.py    what code, scenes, members' names and folders say of a shader and a host
rivals.py        the host structs that may be a subject's, each with that evidence
weighing.py      the score of such a rival, and whether its evidence is enough
pairing.py       which host structs belong to which subject, by names and code but never by layout
vertices.py      which host structs feed which vertex entry points; vertex_scan.py finds their
                 tables, and vertex_pruning.py drops the pairs that were made by mistake
forbidding.py    the pairs that the configuration rules out
checking.py      runs these steps, and checks the pairs
unread_builds.py the verdict where one of a shader's builds cannot be read
quiet.py         the warnings that are only notes here
cache.py         keeps each job's result until what it read changes; cache_files.py stores them
records.py       what the steps hand on
"""
