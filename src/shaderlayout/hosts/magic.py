"""How binary files begin: those that we can read, and those that we can only name."""

ELF_MAGIC, ARCHIVE_MAGIC = b"\x7fELF", b"!<arch>\n"
OTHER_BINARIES = {
    b"\xcf\xfa\xed\xfe": "a Mach-O file",
    b"\xca\xfe\xba\xbe": "a Mach-O file",
    b"MZ\x90\x00": "a Windows program",
    b"BC\xc0\xde": "LLVM bitcode, as `-flto` writes it",
    b"!<thin>\n": "a thin archive",
}
