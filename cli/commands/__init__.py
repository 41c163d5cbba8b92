"""What each command does with its arguments: call the core, and print. Only the chosen one is imported."""

import gc
from collections.abc import Generator
from contextlib import contextmanager


@contextmanager
def no_garbage_collection() -> Generator[None]:
    """A set is read once and kept to the end, so collecting would only walk it again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
