"""The typed tree that the checker builds and both back ends follow. Operands evaluate in the order of their fields."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from jetpy.spec.function import Spec
from jetpy.spec.types import RecordType, Scalar, StructType, Type

node = dataclass(eq=False)


@node
class Node:
    def children(self) -> Iterator["Node"]:
        for value in vars(self).values():
            if isinstance(value, Node):
                yield value
            elif isinstance(value, list):
                yield from value

    def walk(self) -> Iterator["Node"]:
        pending: list[Node] = [self]
        while pending:
            yield (current := pending.pop())
            pending.extend(current.children())

    def writes(self) -> bool:
        """Whether running this may change memory."""
        return any(
            isinstance(part, Store | TableCall) or (isinstance(part, Call) and part.function.writes)
            for part in self.walk()
        )

    def touches_memory(self) -> bool:
        return any(isinstance(part, Load | Call | TableCall | PrimitiveCall) for part in self.walk())


@node
class Expression(Node):
    type: Any  # A Type, or None for a call without a result.


@node
class Literal(Expression):
    value: int | float | bool
    name: str | None = None


@node
class ConstantArray(Expression):
    values: tuple[int | float | bool, ...]
    name: str


@node
class Local(Expression):
    name: str


@node
class Operation(Expression):
    """An operator, spelled as in Python, or one of neg, abs, min and max. Its operands have one type."""

    operator: str
    operands: list[Expression]


@node
class Logical(Expression):
    operator: str  # and, or
    left: Expression
    right: Expression


@node
class Choice(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


@node
class Cast(Expression):
    """Convert to `target`, then widen to `type`."""

    value: Expression
    target: Scalar


@node
class Build(Expression):
    values: list[Expression]


@node
class Field(Expression):
    record: Expression
    name: str


@node
class Offset(Expression):
    """The address of an element: as an array from there on, or as a reference to a struct."""

    array: Expression
    index: Expression


@node
class Element(Node):
    stored: Type
    array: Expression
    index: Expression


@node
class Member(Node):
    stored: Type
    base: "Expression | Element | Member"  # A struct reference, or the place of a record.
    owner: RecordType | StructType
    name: str


Place = Element | Member


@node
class Load(Expression):
    place: Place


@node
class Call(Expression):
    function: "Function"
    arguments: list[Expression]


@node
class TableCall(Expression):
    target: Element
    arguments: list[Expression]


@node
class PrimitiveCall(Expression):
    name: str
    arguments: list[Expression]


@node
class Statement(Node):
    line: int


@node
class Assign(Statement):
    target: str
    value: Expression


@node
class Store(Statement):
    value: Expression
    place: Place


@node
class Evaluate(Statement):
    value: Expression


@node
class If(Statement):
    condition: Expression
    then: list[Statement]
    otherwise: list[Statement]


@node
class While(Statement):
    condition: Expression
    body: list[Statement]


@node
class For(Statement):
    target: str
    start: Expression
    stop: Expression
    step: int
    body: list[Statement]
    lanes: bool


class Break(Statement):
    pass


class Continue(Statement):
    pass


@node
class Return(Statement):
    value: Expression | None


@dataclass(eq=False)
class Function:
    """A spec, checked for one set of `Const` values. Its body holds no unreachable statement."""

    spec: Spec
    consts: dict[str, Any]
    parameters: dict[str, Type]
    result: Type | None
    body: list[Statement] = field(default_factory=list)
    writes: bool = False
    has_lanes: bool = False
    lanes_obstacle: tuple[Spec, int, str] | None = None  # Where and why a lanes loop cannot call it.


def assigned_names(statements: list[Statement]) -> set[str]:
    return {part.target for statement in statements for part in statement.walk() if isinstance(part, Assign | For)}
