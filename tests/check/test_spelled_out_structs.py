"""A host may hold a struct's members as its own, under the struct's name."""

import numpy as np
import pytest

import shaderlayout

SHADER = "struct Fog { float near; float far; }; buffer B { Fog fog; float time; };"


@pytest.mark.parametrize(
    ("names", "codes"),
    [
        (["fog_near", "fog_far"], []),
        (["fogNear", "fogFar"], []),
        (["fog_far", "fog_near"], ["member-order"]),
        (["fogFar", "fogNear"], ["member-order"]),
    ],
)
def test_their_order_counts(names, codes):
    host = np.dtype([(name, "f4") for name in (*names, "time")])
    result = shaderlayout.check(shaderlayout.parse(SHADER, language="glsl").block(), host)
    assert [finding.code for finding in result.findings] == codes
