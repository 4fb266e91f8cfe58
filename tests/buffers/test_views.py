import numpy as np
import pytest

from shaderlayout import Error, lay_out
from shaderlayout.types import BF16, BOOL, F32, U32, Array, Matrix, Struct, Vector

LIGHT = Struct(
    "Light", {"color": Vector(F32, 3), "on": BOOL, "rot": Matrix(F32, rows=2, columns=2)}
)
SCENE = lay_out(Struct("Scene", {"count": U32, "lights": Array(LIGHT)}), "std430")


@pytest.fixture
def words():
    return np.zeros(SCENE.size_for(4) // 4, "f4")


def test_an_assignment_goes_through(words):
    SCENE.view(words)["lights"][2]["color"] = (1, 2, 3)
    assert np.flatnonzero(words).tolist() == [20, 21, 22]
    SCENE.view(words)["lights"][-1]["rot"][0, 1] = 9
    assert words[34] == 9


def test_a_column_is_a_strided_array_over_the_buffer(words):
    lights = SCENE.view(words)["lights"]
    colors = lights["color"]
    assert (colors.shape, colors.strides) == ((4, 3), (32, 4))
    lights["color"] += 1
    lights[::-2]["color"][:, 0] = (5, 6)
    assert colors[:, 0].tolist() == [1, 6, 1, 5]
    assert words.sum() == 21


def test_it_behaves_as_a_mapping_or_a_sequence(words):
    view = SCENE.view(words, count=3)
    view["lights"][1] = {"color": (1, 2, 3), "on": True, "rot": np.eye(2)}
    assert (list(view), len(view["lights"]), "count" in view) == (["count", "lights"], 3, True)
    assert [light["on"] for light in view["lights"]] == [False, True, False]
    view["lights"][2] = view["lights"][1]
    view["lights"][:2] = list(view["lights"])[1:]
    assert view["lights"].unpack()["on"].tolist() == [True, True, True]


def test_an_update_tells_its_range_in_the_buffer():
    data = bytearray(256 + SCENE.size_for(4))
    view = SCENE.view(data, 256)
    assert view.update({"count": 4}) == (256, 4)
    assert view.update({"lights": {2: {"on": True}}}) == (256 + 92, 4)
    assert view["lights"][1].update({"rot": np.ones((2, 2))}) == (256 + 64, 16)
    assert view["lights"][2:0:-1].update({"color": np.ones((2, 3))}) == (256 + 48, 44)
    assert view["lights"][:2].update([{"on": True}, {}]) == (256 + 28, 4)
    assert view.update({}).size == 0
    assert SCENE.unpack(data, 256)["lights"]["on"].tolist() == [True, False, True, False]


@pytest.mark.parametrize(
    ("act", "words_in_error"),
    [
        (lambda view: view["light"], "did you mean `lights`?"),
        (lambda view: view["lights"][4], "index 4 is outside `lights`, which has 4"),
        (lambda view: view[0], "cannot be indexed with 0"),
        (lambda view: view.update({"count": 1, "lights": {1: {"on": 7}}}), "`lights[1].on` is 7"),
        (lambda view: view["lights"][2:].update({"on": [0, 7]}), "`lights[3].on` is 7"),
        (lambda view: view["lights"].__setitem__(0, {"on": 1}), "no value for `lights[0].color`"),
        (lambda view: view.__setitem__("lights", []), "needs 4 elements"),
    ],
)
def test_faults_write_nothing(words, act, words_in_error):
    with pytest.raises(Error) as raised:
        act(SCENE.view(words))
    assert words_in_error in str(raised.value)
    assert not words.any()


def test_a_read_only_buffer_can_be_viewed():
    view = SCENE.view(bytes(48))
    assert view["count"] == 0
    assert not view["lights"]["color"].flags.writeable
    with pytest.raises(Error, match="cannot write `count`"):
        view["count"] = 1


def test_numbers_that_numpy_lacks_are_never_a_copy_that_can_be_written():
    data = bytearray(8)
    view = lay_out(Struct("S", {"v": Array(Vector(BF16, 2), 2)}), "scalar").view(data)
    view["v"][1] = (1, -2)
    assert data == bytes.fromhex("00000000803f00c0")
    assert np.asarray(view["v"]).tolist() == [[0, 0], [1, -2]]
    with pytest.raises(ValueError, match="read-only"):
        view["v"][1][0] = 3


def test_assigning_to_an_attribute_is_refused_rather_than_lost(words):
    with pytest.raises(AttributeError):
        SCENE.view(words).count = 3
