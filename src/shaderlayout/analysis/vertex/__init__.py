"""Can a buffer of a host's type feed a vertex entry point's inputs?

A shader does not say where its inputs lie. The host says so, in a table of attributes that it gives
to its API. So three things must agree, and only two of them may be in sight:

    shader  @location(0) position: vec3f, @location(1) color: vec4f
    table   0 => Float32x3 at byte 0,     1 => Unorm8x4 at byte 12,    stride 16
    host    position: [f32; 3],           color: [u8; 4]

selecting.py    the inputs that a name picks, as one side of a check
fields.py       the host's type as a flat list of named runs of numbers
pairing.py      which numbers are meant for which input, by names and then by order
formats.py      whether a format reads some numbers rightly, and whether any format can
pair.py         the two sides of one check
members.py      the host's members against the inputs, where there is no table
choosing.py     which of several attribute tables is the pair's
coverage.py     the inputs that this buffer does not feed
tables.py       an attribute table, held against the host's type and against the inputs
input_slots.py  whether each attribute is read from the buffer that has its data
findings.py     collects the faults, with their places on each side
bare_tables.py  a table that no struct goes with, against the inputs and their storage buffer
checking.py     runs these steps, and says what was proved with a table or without one
"""
