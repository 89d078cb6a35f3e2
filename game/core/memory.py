"""This module bounds the game's memory, with caches that can be limited or freed, and arrays outside the heap."""

import ctypes
import itertools
import math
import mmap
import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
_Function = TypeVar("_Function", bound=Callable[..., Any])

_ENTRY_BYTES = 400  # An entry's key and Python objects take about this much, so even empty results are bounded.
_TRIMMED_SHARE = 7 / 8  # A full cache is trimmed to this share of its limit, so that it is seldom sorted.
_MAX_HINT_BYTES = 30_000_000  # glibc does not adapt to blocks over 32 MiB.
# Unix would share the default kind of mapping with forked processes.
_PRIVATE_ACCESS = mmap.ACCESS_DEFAULT if sys.platform == "win32" else mmap.ACCESS_COPY
_level_cache_clearers: list[Callable[[], None]] = []


def mapped_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Return an array of zeros in its own anonymous memory mapping, for a large table that lives for many frames.

    Only the pages that are written take memory, and all go back to the system when the array is freed. `np.zeros`
    promises neither: it may clear a used part of the heap or ask for 2 MB pages, and it leaves a gap when freed.
    """
    count = math.prod(shape)
    pages = mmap.mmap(-1, max(count * np.dtype(dtype).itemsize, 1), access=_PRIVATE_ACCESS)
    return np.frombuffer(pages, dtype, count).reshape(shape)


def expect_temporaries(size_bytes: int) -> None:
    """Stop glibc from returning memory to the system between frames that each allocate and free this many bytes.

    glibc's trim threshold is twice the largest block that it has freed. Free memory beyond that is returned, and the
    next frame then pays a page fault for each page. So this allocates and frees one large block. The block is never
    written, so this costs nothing under any other allocator.
    """
    bytes(min(size_bytes, _MAX_HINT_BYTES))


def level_cache(maxsize: int) -> Callable[[_Function], _Function]:
    """Return an `lru_cache` decorator for large results that belong to one level. `free_level_caches` empties it."""

    def decorate(function: _Function) -> _Function:
        cached = lru_cache(maxsize)(function)
        _level_cache_clearers.append(cached.cache_clear)
        return cast(_Function, cached)

    return decorate


def free_level_caches() -> None:
    """Empty every `level_cache`, and return the memory to the system."""
    for clear in _level_cache_clearers:
        clear()
    trim_heap()


def trim_heap() -> None:
    """Return the free pages inside glibc's heap to the system. Under any other allocator, do nothing.

    The next frame pays a page fault for each page that it needs again, so do not call this on every frame.
    """
    if sys.platform == "linux" and (malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        malloc_trim(ctypes.c_size_t(0))


def held_bytes(value: object) -> int:
    """Return the size of an array or a pygame surface, or the total of those in nested tuples and lists.

    >>> held_bytes((np.zeros(3, np.float32), [np.zeros(5, np.uint8), "text"]))
    17
    """
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, tuple | list):
        return sum(map(held_bytes, value))
    if hasattr(value, "get_pitch") and hasattr(value, "height"):  # This folder must load without pygame.
        return int(value.get_pitch() * value.height)
    return 0


@dataclass(slots=True)
class _Entry:
    result: Any
    size_bytes: int
    last_use: int


class ByteLimitedCache:
    """Memoises functions that return arrays or surfaces, and evicts the least recently used results beyond `max_bytes`.

    Use it as a decorator. All the functions that one cache decorates share its limit. The newest result is always kept.
    """

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.size_bytes = 0
        self._entries: dict[Hashable, _Entry] = {}
        self._uses = itertools.count()
        self._in_frame = False

    def __call__(self, function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
        entries = self._entries
        uses = self._uses

        @wraps(function)
        def cached(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
            key = (function, args, *kwargs.items()) if kwargs else (function, args)
            if (entry := entries.get(key)) is None:
                entry = self._add(key, function(*args, **kwargs))
            else:
                entry.last_use = next(uses)
            result: _Result = entry.result
            return result

        return cached

    @contextmanager
    def frame(self) -> Iterator[None]:
        """Protect every result that the `with` block uses from eviction, until a result is added after the block.

        A frame that needs more than the limit would otherwise evict each result just before the next frame asks for it.
        """
        first_use = next(self._uses)
        self._in_frame = True
        try:
            yield
        finally:
            self._in_frame = False
            self._trim(first_use, self.max_bytes)

    def make_room(self, size_bytes: int) -> None:
        """Evict now whatever a new result of this size would evict, so that the two are never in memory at once."""
        self._trim(next(self._uses), self.max_bytes - size_bytes)

    def clear(self) -> None:
        self._entries.clear()
        self.size_bytes = 0

    def _add(self, key: Hashable, result: object) -> _Entry:
        entry = self._entries[key] = _Entry(result, held_bytes(result) + _ENTRY_BYTES, next(self._uses))
        self.size_bytes += entry.size_bytes
        if not self._in_frame:
            self._trim(entry.last_use, self.max_bytes)
        return entry

    def _trim(self, first_kept_use: int, max_bytes: int) -> None:
        """Evict the oldest results if the cache is over `max_bytes`, but none that was used since `first_kept_use`."""
        if self.size_bytes <= max_bytes:
            return
        evictable = [each for each in self._entries.items() if each[1].last_use < first_kept_use]
        for key, entry in sorted(evictable, key=lambda each: each[1].last_use):
            del self._entries[key]
            self.size_bytes -= entry.size_bytes
            if self.size_bytes <= _TRIMMED_SHARE * max_bytes:
                break
