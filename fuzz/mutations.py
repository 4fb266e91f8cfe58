"""Changes that keep most of an input's form. Changing bytes alone seldom gets past a lexer."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from random import Random
from typing import Any

_PIECE = re.compile(rb"\w+|\s+|.", re.DOTALL)
_NUMBERS = (0, 1, 2, 3, 4, 5, 16, 64, 65535, 2**31 - 1, 2**31, 2**32 - 1)
_WORDS = rb"""
    ( ) [ ] [] { } < > , ; . = - ~ ! ? : :: # ## ... " \ / % << && 0 1 3 -1 0x 08 1e999 1.5 7u
    100000000 4294967295 18446744073709551616 true struct const in out void defined .length()
""".split()
_VALUES = (None, True, -1, 1.5, 2**70, "", "f16", "row", [], {}, [None], *_NUMBERS)


def change_tokens(data: bytes, rng: Random) -> bytes:
    pieces = _PIECE.findall(data) or [b""]
    for _ in range(rng.randint(1, 3)):
        at, start = rng.randrange(len(pieces)), rng.randrange(len(pieces))
        numbers = [index for index, piece in enumerate(pieces) if piece.isdigit()]
        match rng.randrange(5):
            case 0:
                pieces[at] = rng.choice(_WORDS)
            case 1:
                pieces[at] = b" " + rng.choice(pieces) + b" "
            case 2:
                pieces[at:at] = pieces[start : start + rng.randint(1, 12)]
            case 3:
                pieces[at : at + rng.randint(1, 6)] = [b" "]
            case 4 if numbers:
                pieces[rng.choice(numbers)] = b"%d" % rng.choice(_NUMBERS)
    return b"".join(pieces)


def change_words(data: bytes, rng: Random) -> bytes:
    words = [data[at : at + 4] for at in range(0, len(data), 4)] or [b""]
    for _ in range(rng.randint(1, 3)):
        number = rng.choice((rng.choice(_NUMBERS), rng.randrange(64)))
        word = rng.choice((rng.choice(words), number.to_bytes(4, "little")))
        words[rng.randrange(len(words))] = word
    return b"".join(words)


def change_values(data: bytes, rng: Random) -> bytes:
    try:
        document = [json.loads(data)]
        places = list(_places(document))
    except (ValueError, RecursionError):
        return change_tokens(data, rng)
    (owner, key), (other, other_key) = rng.choice(places), rng.choice(places)
    if owner is not document and rng.random() < 0.2:
        del owner[key]
    else:
        owner[key] = rng.choice((rng.choice(_VALUES), json.loads(json.dumps(other[other_key]))))
    return json.dumps(document[0], separators=(",", ":")).encode()


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])
