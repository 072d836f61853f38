"""The network kernel, for tests and benchmarks. Memoryviews would triple the time to compile it."""

from libc.stdint cimport int32_t, uint8_t, uintptr_t

from challenge._core.bits cimport HAS_AVX2
from challenge._core.network.convolution cimport has_vnni
from challenge._core.network.resnet cimport (
    resnet_evaluate, resnet_is_sound, resnet_scratch_bytes, resnet_shape, value_tanh,
)

import numpy as np

AVX2, VNNI = HAS_AVX2, has_vnni()


cdef uint8_t *start_of(buffer) except? NULL:
    return <uint8_t *><uintptr_t>np.frombuffer(buffer, np.uint8).ctypes.data


def is_sound(payload):
    return resnet_is_sound(start_of(payload), len(payload))


def scratch_bytes(payload, int rows, int cols):
    assert is_sound(payload)
    return resnet_scratch_bytes(start_of(payload), rows, cols)


def tanh(argument):
    return value_tanh(argument)


def evaluate(payload, planes, scratch=None, int times=1):
    """The logits and the value."""
    cdef int count, rows, cols, value = 0
    count, rows, cols = planes.shape
    needed = scratch_bytes(payload, rows, cols)
    planes = np.ascontiguousarray(planes, np.uint8)
    scratch = np.full(needed, 0xA5, np.uint8) if scratch is None else scratch
    logits = np.empty(rows * cols + 1, np.int32)
    cdef const uint8_t *network = start_of(payload)
    cdef const uint8_t *inputs = start_of(planes)
    cdef uint8_t *memory = start_of(scratch)
    cdef int32_t *outputs = <int32_t *>start_of(logits)
    assert count == <int>resnet_shape(network).planes
    assert len(scratch) >= needed
    for _ in range(times):
        resnet_evaluate(network, rows, cols, inputs, memory, outputs, &value)
    return logits, value
