"""Makes any integer array fit for a kernel, and finds the culprit when the kernel refuses it."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ttt.backends import active
from ttt.board import Board
from ttt.errors import InvalidRulesError

Array: TypeAlias = NDArray[Any]
States: TypeAlias = ArrayLike | Board | Sequence[Board]
_Result = TypeVar("_Result")

# The numbers in a slice, which is short enough for Ctrl-C to get through between two.
SLICE = 1 << 20 if active() == "c" else 1 << 13


def integers(values: ArrayLike, name: str) -> Array:
    """Return the values as an array. Python integers too large for any type stay objects."""
    if type(values) is np.ndarray and values.dtype.kind in "iu":
        return values
    if isinstance(values, np.ndarray) and np.any(getattr(values, "mask", False)):
        raise ValueError(f"{name} has masked entries")
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} must have a regular shape: {error}") from None
    is_typed = not isinstance(values, list | tuple) and array.dtype != object
    if is_typed and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    if is_typed:
        return array

    # NumPy turns [1, True] into integers and [-1, 2**63] into floats, so look at each type.
    objects = np.asarray(values, dtype=object)
    for kind in set(map(type, objects.flat)):
        if not issubclass(kind, int | np.integer) or kind is bool:
            raise TypeError(f"{name} must be integers, not {kind.__name__}")
    return array if array.dtype.kind in "iu" else objects


def as_buffer(array: Array, dtype: type[np.integer[Any]]) -> Array:
    """Return the array flat, aligned and of that type, copying only if need be."""
    if array.dtype == dtype and (flags := array.flags).c_contiguous and flags.aligned:
        return array.ravel()
    if not np.can_cast(array.dtype, dtype):
        # No kernel takes a negative number or a type's largest, so that stands in for a misfit.
        largest = np.iinfo(dtype).max
        if int(array.min()) < 0 or int(array.max()) > largest:
            return np.full(array.size, largest, dtype)
    return array.astype(dtype, order="C").ravel()


def run(
    kernel: Callable[..., bool],
    inputs: Sequence[tuple[Array, type[np.integer[Any]]]],
    outputs: Sequence[Array],
    shape: tuple[int, ...],
    explain: Callable[..., object],
) -> None:
    """Run a kernel over `shape` items. `explain` takes one item's inputs, and raises if bad."""
    count = math.prod(shape)
    if not count:
        return
    most = max(SLICE * count // inputs[0][0].size, 1)
    if count <= most:  # the usual case, with the least ado
        buffers = [as_buffer(array, dtype) for array, dtype in inputs]
        if kernel(*buffers, *[array.ravel() for array in outputs]):
            return
    sources = [(array.reshape(count, -1), dtype) for array, dtype in inputs]
    targets = [array.reshape(count, -1) for array in outputs]

    def succeeds(part: slice) -> bool:
        buffers = [as_buffer(array[part], dtype) for array, dtype in sources]
        return kernel(*buffers, *[array[part].ravel() for array in targets])

    for start in range(0, count, most):
        if not succeeds(slice(start, start + most)):
            place = _first_failure(succeeds, start, min(start + most, count))
            item = [number for array, _ in sources for number in array[place].tolist()]
            try:
                explain(*map(int, item))
            except ValueError as error:
                raise _with_index(error, place, shape) from None
            raise RuntimeError("the array changed while it was being read")


def _first_failure(succeeds: Callable[[slice], bool], start: int, stop: int) -> int:
    while stop - start > 1:
        middle = (start + stop) // 2
        start, stop = (middle, stop) if succeeds(slice(start, middle)) else (start, middle)
    return start


def map_items(
    function: Callable[..., _Result], items: Iterable[Iterable[Any]], shape: tuple[int, ...]
) -> list[_Result]:
    """Call a function with the arguments in each item. An error names the item's index."""
    results: list[_Result] = []
    try:
        for item in items:
            results.append(function(*item))
    except InvalidRulesError:
        raise
    except ValueError as error:
        raise _with_index(error, len(results), shape) from None
    return results


def _with_index(error: ValueError, place: int, shape: tuple[int, ...]) -> ValueError:
    index = place if len(shape) == 1 else tuple(map(int, np.unravel_index(place, shape)))
    return type(error)(f"at index {index}: {error}") if shape else error
