"""Compile-time constants: what may be one, and when two are the same."""

import dataclasses
import enum
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from jetpy.spec.types import Generic, Scalar


class Constant(NamedTuple):
    """A value known to the checker. A number has no kernel type until it meets one."""

    value: Any
    name: str | None = None


def is_frozen(value: Any) -> bool:
    return dataclasses.is_dataclass(value) and not isinstance(value, type) and value.__dataclass_params__.frozen  # type: ignore[attr-defined]


def is_constant(value: Any) -> bool:
    kinds = int | float | str | tuple | frozenset | enum.Enum | np.generic | ModuleType | Scalar | Generic | None
    return isinstance(value, kinds) or is_frozen(value) or callable(value)


def constant_key(value: Any) -> Any:
    """Equal only for values that compile alike. Python's own equality confuses 1, 1.0 and True, and 0.0 and -0.0."""
    if isinstance(value, tuple):
        return type(value), *map(constant_key, value)
    if isinstance(value, float):
        return value.hex()
    if is_frozen(value):
        return type(value), *(constant_key(getattr(value, field.name)) for field in dataclasses.fields(value))
    return type(value), value
