# Arrays from Python. Typed memoryviews would do, but triple the time that a module takes to compile.

from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer


# Where a contiguous array of just `size` bytes begins. The caller keeps the array alive.
cdef inline void* address_of(object array, size_t size, bint writable) except NULL:
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_WRITABLE if writable else PyBUF_SIMPLE)
    cdef void* address = view.buf if <size_t>view.len == size else NULL
    PyBuffer_Release(&view)
    if not address:
        raise ValueError("an array has the wrong size")
    return address
