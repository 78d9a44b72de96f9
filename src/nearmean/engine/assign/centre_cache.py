"""A cache for what is worked out from centres, such as their codes, before rows are measured against them."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from nearmean.engine.kernels.arrays import Floats

Form = TypeVar("Form")


class CentreCache:
    def __init__(self, are_fixed: bool) -> None:
        self.are_fixed = are_fixed
        """The centres are the same in every call, so each form of them is made once."""
        self._forms: dict[Any, Any] = {}

    def of(self, prepare: Callable[..., Form], centres: Floats, *options: object) -> Form:
        if not self.are_fixed:
            return prepare(centres, *options)
        if (key := (prepare, options)) not in self._forms:
            self._forms[key] = prepare(centres, *options)
        return cast(Form, self._forms[key])


NO_CACHE = CentreCache(are_fixed=False)
