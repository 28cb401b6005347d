"""Numba kernels, compiled once into a per-user cache."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from platformdirs import user_cache_dir

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Cache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first import all that it needs to compile, SciPy too: a third of a search's time."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel(function: _Function) -> _Function:
    """Compile `function` on first use. It runs without the GIL, and nothing checks its array bounds."""
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    # Numba would write beside the source, which may be read-only. It reads this setting only here.
    chosen = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = chosen or user_cache_dir("danseo")
    try:
        with suppress(RuntimeError):  # with no folder to write to, each process compiles for itself
            dispatcher._cache = _Cache(function)
    finally:
        numba.config.CACHE_DIR = chosen
    return cast("_Function", dispatcher)


def inner(function: _Function) -> _Function:
    """A part of a kernel. It cannot allocate, and so spends no time on counting references to arrays."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast("_Function", numba.njit(forceinline=True, _nrt=False, **options)(function))


@cache
def _say_why() -> None:
    logging.getLogger("danseo").warning(
        "Compiling the search kernels for this machine. This takes several seconds, once."
    )


class _Notice(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("danseo."):
            _say_why()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Notice())
