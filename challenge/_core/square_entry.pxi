# entry.pxi for a game whose size is one number.

from challenge._core.turn cimport Call


cdef inline long size_of(const Call *call) noexcept nogil:
    return call.rows


include "entry.pxi"
