"""Objects whose properties are checked when they are set, and whose edits can be watched."""

import inspect
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, ClassVar, Self

from jetpy.errors import JetpyError
from jetpy.scene.tracks import Formula, Track, require_levels

Parser = Callable[[Any], Any]


@dataclass(frozen=True)
class Property:
    """How one property is checked. `animated` parses the values of tracks and functions, where they are allowed."""

    parse: Parser
    default: Any
    animated: Parser | None = None
    stepped: bool = False
    tolerance: float | None = None
    levels: bool = False  # whether it runs from 0 to 255

    def check(self, value: Any, label: str) -> Any:
        if self.animated is not None and isinstance(value, dict):
            raise JetpyError("keyframes go in a Track: write jetpy.Track({seconds: value})")
        if self.animated is None or not callable(value):
            return self.parse(value)
        if isinstance(value, Track):
            track = value.map(self.animated, "step" if self.stepped else None)
            if self.levels:
                require_levels(track.values, value.values)
            return track
        function = value.function if isinstance(value, Formula) else value
        return Formula(function, self.animated, label, self.stepped, self.tolerance, self.levels)


def fixed(parse: Parser, default: Any = None) -> Any:
    """Declare a property that takes one value."""
    return Property(parse, default)


def animated(
    parse: Parser, default: Any, *, keys: Parser | None = None, stepped: bool = False, tolerance: float | None = None
) -> Any:
    """Declare a property that takes a value, a Track or a function of time."""
    return Property(parse, default, keys or parse, stepped, tolerance)


class Edits(dict[tuple["Editable", str], None]):
    """The (object, property name) pairs that were set since this was last emptied."""


class _Derived(dict[Any, Any]):
    """Results shared by an object and its copies. It pickles empty, but still shared."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _Derived, ()


class Editable:
    """Takes its declared properties as keywords, checks each assignment, and tells whoever watches it."""

    _properties: ClassVar[dict[str, Property]] = {}
    _defaults: ClassVar[dict[str, Any]] = {}
    _SOURCES: ClassVar[frozenset[str]] = frozenset()
    _derived: _Derived
    _watchers: tuple[weakref.ref[Edits], ...] = ()

    def __init_subclass__(cls) -> None:
        declared = {name: value for name, value in vars(cls).items() if isinstance(value, Property)}
        cls._properties = cls._properties | declared
        cls._defaults = {name: declaration.default for name, declaration in cls._properties.items()}
        # help() and editors then list the keywords that **properties stands for.
        own = list(inspect.signature(cls.__init__).parameters.values())[1:]
        named = {entry.name: entry for entry in own if entry.kind is not entry.VAR_KEYWORD}
        keywords = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
            for name, default in cls._defaults.items()
            if name not in named
        ]
        cls.__signature__ = inspect.Signature([*named.values(), *keywords])  # type: ignore[attr-defined]

    def __init__(self, **properties: Any) -> None:
        vars(self).update(self._defaults, _derived=_Derived())
        self._assign(properties)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._properties and (name.startswith("_") or hasattr(type(self), name)):
            object.__setattr__(self, name, value)
        else:
            self._assign({name: value})

    def update(self, **properties: Any) -> Self:
        """Set several properties at once; if any is refused, none changes."""
        self._assign(properties)
        return self

    def copy(self, **overrides: Any) -> Self:
        """Another object with the same properties, apart from `overrides`."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _watchers=())
        twin._assign(overrides)
        return twin

    def animations(self) -> Iterator[Track | Formula]:
        """The values of the properties that change with time."""
        return (value for value in vars(self).values() if type(value) in (Track, Formula))

    def watch(self, edits: weakref.ref[Edits]) -> None:
        """Record every later edit in `edits`, for as long as something else keeps that alive."""
        others = (watcher for watcher in self._watchers if watcher is not edits and watcher() is not None)
        vars(self)["_watchers"] = (*others, edits)

    def derived(self, key: Any, make: Callable[[], Any]) -> Any:
        """The result of `make`, kept until a property named in `_SOURCES` is set."""
        results = self._derived
        if key not in results:
            results[key] = make()
        return results[key]

    def _check(self, changed: dict[str, Any]) -> None:
        """Refuse values, already assigned, that are each valid alone but do not fit together."""

    def _assign(self, properties: dict[str, Any]) -> None:
        values = vars(self)
        checked = {name: self._checked(name, value) for name, value in properties.items()}
        previous = {name: values[name] for name in checked}
        values.update(checked)
        try:
            self._check(checked)
        except JetpyError:
            values.update(previous)
            raise
        if not self._SOURCES.isdisjoint(checked):
            values["_derived"] = _Derived()
        for name in checked:
            self._announce(name)

    def _checked(self, name: str, value: Any) -> Any:
        kind = type(self).__name__
        declaration = self._properties.get(name)
        if declaration is None:
            raise JetpyError(f"{kind} has no property {name!r}; {self._hint(name)}")
        try:
            return declaration.check(value, f"{kind}.{name}")
        except JetpyError as error:
            raise JetpyError(f"{kind}.{name}: {error}") from None

    def _hint(self, unknown: str) -> str:
        close = get_close_matches(unknown, self._properties, 1)
        return f"did you mean {close[0]}?" if close else f"it has {', '.join(self._properties)}"

    def _announce(self, name: str) -> None:
        for watcher in self._watchers:
            edits = watcher()
            if edits is not None:
                edits[self, name] = None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_watchers"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for value in state.values():
            if hasattr(value, "setflags"):
                value.setflags(write=False)
        vars(self).update(state)

    def __repr__(self) -> str:
        name = vars(self).get("name")
        return f"<{type(self).__name__} {name!r}>" if name else f"<{type(self).__name__}>"
