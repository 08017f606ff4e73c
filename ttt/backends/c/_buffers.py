"""Python buffers as C arrays, with no copy."""

from ttt.backends._layout import Buffer
from ttt.backends.c._native import ffi

INT8, INT32, UINT32 = (ffi.typeof(f"{item}_t[]") for item in ("int8", "int32", "uint32"))


def reading(array_type: object, buffer: Buffer) -> object:
    return ffi.from_buffer(array_type, buffer)


def writing(array_type: object, buffer: Buffer) -> object:
    return ffi.from_buffer(array_type, buffer, True)
