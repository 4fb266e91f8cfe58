"""What the types of other libraries mean by the order of their numbers.

A type is known by its name and its package, so none of these libraries is ever imported.
"""

import re
from enum import Enum, auto
from functools import lru_cache

import numpy as np


class Convention(Enum):
    """What a type's numbers mean, where their position alone does not say."""

    QUATERNION = auto()  # Some libraries and shaders keep `w` first, and others last.
    ROTATION = auto()  # SciPy's, which can stand for a quaternion or for a matrix.
    GLM_MATRIX = auto()  # Indexed by column.
    GLM_ARRAY = auto()  # `glm.array`, whose convention is that of its elements.
    FLAT_MATRIX = auto()  # A tuple of all the numbers, column after column.
    ROWS_MATRIX = auto()  # Indexed by row, though its memory holds columns.
    ROW_VECTOR_MATRIX = auto()  # Made for `v @ m`: the transpose of the matrix that `m * v` needs.
    VECTOR = auto()  # Components in the order `x, y, z, w`.
    # A vector of a library whose matrices are sequences of basis vectors, so a list of them may be
    # a matrix's columns as well as its rows.
    BASIS_VECTOR = auto()
    ROWS_OR_COLUMNS = auto()  # `m.row` or `m.col` of a mathutils matrix, which have one type.
    BYTE_COLOR = auto()  # Channels from 0 to 255.


# The package, a pattern for the class's name, and its convention.
_LIBRARY_TYPES = (
    ("builtins", r"MatrixAccess", Convention.ROWS_OR_COLUMNS),  # mathutils names no module.
    ("builtins", r"Matrix", Convention.ROWS_MATRIX),
    ("glm", r"\w*mat\d.*", Convention.GLM_MATRIX),
    ("glm", r"\w*vec\d", Convention.BASIS_VECTOR),
    ("glm", r"array", Convention.GLM_ARRAY),
    ("panda3d", r"LMatrix.*", Convention.ROW_VECTOR_MATRIX),
    ("panda3d", r"LVecBase.*|C?Row", Convention.BASIS_VECTOR),
    ("pygame", r"Color", Convention.BYTE_COLOR),
    ("pygame", r"Vector[23]", Convention.VECTOR),
    ("pyglet", r"Mat[34]", Convention.FLAT_MATRIX),
    ("pyglet", r"Vec[234]", Convention.BASIS_VECTOR),
    ("pyrr", r"BaseMatrix", Convention.ROW_VECTOR_MATRIX),
    ("pyrr", r"BaseVector", Convention.BASIS_VECTOR),
    ("quaternionic", r".*", Convention.QUATERNION),
    ("scipy", r"Rotation|RigidTransform", Convention.ROTATION),
)
_QUATERNION_NAME = re.compile(r".*(?i:quaternion).*|.*Quat(?![a-z]{2}).*|[a-z]?\d*quat[a-z]?")


def convention_of(value: object) -> Convention | None:
    """The convention of a value's type, if it has one that we know."""
    cls: type = type(value)
    if not isinstance(value, np.ndarray):
        return convention_of_class(cls)
    if convention_of_class(value.dtype.type):  # An array of numpy-quaternion's scalars.
        return Convention.QUATERNION
    # A slice of an array keeps its class, though it is no longer a matrix or a quaternion.
    convention = convention_of_class(cls)
    if convention is Convention.ROW_VECTOR_MATRIX and value.ndim < 2:
        return Convention.BASIS_VECTOR
    if convention is Convention.QUATERNION and value.shape[-1:] != (4,):
        return None
    return convention


@lru_cache
def convention_of_class(cls: type) -> Convention | None:
    """The convention of a class, or of the nearest of its bases that has one."""
    for base in cls.__mro__:
        if _QUATERNION_NAME.fullmatch(base.__name__):
            return Convention.QUATERNION
        package = str(base.__module__).removeprefix("pyglm.").partition(".")[0]
        for known_package, name, convention in _LIBRARY_TYPES:
            if package == known_package and re.fullmatch(name, base.__name__):
                return convention
    return None
