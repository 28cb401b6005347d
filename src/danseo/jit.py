"""Numba kernels, compiled once into a per-user cache."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import numba
from numba.core import event
from platformdirs import user_cache_dir

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile `function` on first use. It runs without the GIL, and nothing checks its array bounds."""
    # Numba would write beside the source, which may be read-only. It reads this setting only here.
    chosen = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = chosen or user_cache_dir("danseo")
    try:
        compiled: _Function = numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    finally:
        numba.config.CACHE_DIR = chosen
    return compiled


def inner(function: _Function) -> _Function:
    """A kernel that only other kernels call: without an entry from Python it compiles sooner."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    compiled: _Function = numba.njit(forceinline=True, **options)(function)
    return compiled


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
