"""Say why a library could not read a file."""

from collections.abc import Iterator
from contextlib import contextmanager

from nearmean.wording import InputError
from nearmean.wording.table import unreadable


@contextmanager
def reading_errors(format_name: str) -> Iterator[None]:
    """The libraries answer a damaged file with errors of every class, and Rust's with a panic."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except BaseException as error:
        detail = " ".join(str(error).split())[:200]
        if isinstance(error, ImportError):
            text = unreadable.NO_LIBRARY(format=format_name, library=error.name or "?", detail=detail)
        elif isinstance(error, OSError) and error.filename:
            text = unreadable.UNREADABLE(path=str(error.filename), reason=error.strerror)
        elif format_name != "text" and (isinstance(error, Exception) or "Panic" in type(error).__name__):
            text = unreadable.DAMAGED(format=format_name, detail=detail)
        else:
            raise
        raise InputError(text) from error
