"""Named tuples that kernels pass by address.

Numba copies every field of every array into each call, which makes calls dear and compiling slow.
"""

import zlib
from typing import Any, TypeVar

from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

Class = TypeVar("Class", bound=type)


_CLASSES: dict[str, type] = {}


class Record(types.Type):  # type: ignore[misc]
    def __init__(self, title: str, fields: dict[str, Any]) -> None:
        self.title, self.fields = title, fields
        super().__init__(f"{title}({', '.join(map(str, fields.values()))})")

    @property
    def mangling_args(self) -> tuple[str, tuple[int]]:
        return self.title, (zlib.crc32(self.name.encode()),)


class _Method(types.BoundFunction):  # type: ignore[misc]
    """A helper that is defined in a record's class, so that one kernel serves several kinds of record."""

    def __init__(self, helper: Any, this: Record) -> None:
        self.helper, self.this = types.Dispatcher(helper), this
        types.Type.__init__(self, f"{this}.{helper.__name__}")

    @property
    def key(self) -> str:
        return str(self.name)

    def unify(self, *_: Any) -> None:
        return None

    def get_call_type(self, context: Any, args: Any, keywords: Any) -> Any:
        return self.helper.get_call_type(context, (self.this, *args), keywords).as_method()

    def get_impl_key(self, signature: Any) -> Any:
        return self.helper.get_impl_key(signature)


register_model(_Method)(lambda manager, method: manager.lookup(method.this))


def record(cls: Class) -> Class:
    """Kernels can read the fields of this named tuple and call its helpers, but cannot make one."""
    _CLASSES[cls.__name__] = cls

    @typeof_impl.register(cls)  # type: ignore[untyped-decorator]
    def _(value: Any, _: Any) -> Record:
        return Record(cls.__name__, {name: typeof(field) for name, field in value._asdict().items()})

    return cls


@register_model(Record)
class _RecordModel(models.PrimitiveModel):  # type: ignore[misc]
    """A pointer to the fields. A record within a record lies in place."""

    def __init__(self, manager: Any, kind: Record) -> None:
        cells = [manager.lookup(field).get_value_type() for field in kind.fields.values()]
        for place, field in enumerate(kind.fields.values()):
            cells[place] = cells[place].pointee if isinstance(field, Record) else cells[place]
        super().__init__(manager, kind, ir.LiteralStructType(cells).as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Record

    def generic_resolve(self, kind: Record, name: str) -> Any:
        return (
            kind.fields[name] if name in kind.fields else _Method(getattr(_CLASSES[kind.title], name), kind)
        )


@lower_getattr_generic(Record)  # type: ignore[untyped-decorator]
def _get_field(context: Any, builder: Any, kind: Record, address: Any, name: str) -> Any:
    field = cgutils.gep_inbounds(builder, address, 0, list(kind.fields).index(name))
    return field if isinstance(kind.fields[name], Record) else builder.load(field)


def _fill(c: Any, kind: Record, value: Any, address: Any) -> None:
    """The types were read from this very value, so no conversion can fail."""
    for place, field in enumerate(kind.fields.values()):
        item, cell = c.pyapi.tuple_getitem(value, place), cgutils.gep_inbounds(c.builder, address, 0, place)
        if isinstance(field, Record):
            _fill(c, field, item, cell)
        elif isinstance(field, types.Array):
            c.pyapi.numba_array_adaptor(item, c.builder.bitcast(cell, cgutils.voidptr_t))
        else:
            c.builder.store(c.unbox(field, item).value, cell)


@unbox(Record)  # type: ignore[untyped-decorator]
def _unbox(kind: Record, value: Any, c: Any) -> Any:
    address = cgutils.alloca_once(c.builder, c.context.get_value_type(kind).pointee)
    _fill(c, kind, value, address)
    return NativeValue(address)


def mark_constant(context: Any, arguments: Any) -> None:
    """Tell LLVM that nothing writes to a function's records, so that their fields can stay in registers."""
    for argument in arguments:
        if isinstance(getattr(argument.type, "pointee", None), ir.LiteralStructType):
            argument.add_attribute("noalias")
            argument.attributes.dereferenceable = context.get_abi_sizeof(argument.type.pointee)
            argument.attributes.align = 8
