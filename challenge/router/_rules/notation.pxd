# Reads a CIDR block (RFC 4632; RFC 4291 for IPv6) that is written in the plainest way.
#
# Nearly every line of a long list is one, and `ipaddress` takes ten times as long over it. Whatever
# is not taken here is left to that, and so is every error.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from challenge.router._rules.wide cimport Address, Prefix, address_below, address_truncated


cdef extern from "<arpa/inet.h>" nogil:
    enum:
        AF_INET
        AF_INET6
    int inet_pton(int family, const char *text, void *packed)


cdef enum:
    LONGEST_BLOCK = 43   # characters: eight groups of four digits, and /128


cdef inline int address_bits(const char *text, size_t length) noexcept nogil:
    """32 or 128, by its separators, or 0 for a spelling on which the C libraries disagree."""
    cdef size_t index, digits = 0
    cdef bint dotted = False, colons = False, leading_zero = False
    for index in range(length):
        dotted |= text[index] == c"."
        colons |= text[index] == c":"
        digits = 0 if text[index] in b".:" else digits + 1
        leading_zero |= digits == 2 and text[index - 1] == c"0"
        if digits > 4 or text[index] not in b"0123456789abcdefABCDEF.:":
            return 0
    return 0 if dotted and (colons or leading_zero) else 32 if dotted else 128


cdef inline int scan_block(const char *text, size_t length, Prefix *block) noexcept nogil:
    """Set the block's first address and width. Returns 32 or 128, or 0 if it is not taken."""
    cdef char address[LONGEST_BLOCK + 1]
    cdef uint8_t packed[16]
    cdef Address first = Address(0, 0)
    cdef size_t index, slash = 0
    if length > LONGEST_BLOCK:
        return 0
    while slash < length and text[slash] != c"/":
        slash += 1
    cdef int bits = address_bits(text, slash), prefix = 0
    memcpy(address, text, slash)
    address[slash] = 0
    if not bits or inet_pton(AF_INET if bits == 32 else AF_INET6, address, packed) != 1:
        return 0
    for index in range(<size_t>bits // 8):
        first = Address(first.high << 8 | first.low >> 56, first.low << 8 | packed[index])

    for index in range(slash + 1, length):
        if not c"0" <= text[index] <= c"9" or prefix > bits:
            return 0
        prefix = 10 * prefix + text[index] - c"0"
    cdef int free = bits - prefix if slash < length else 0
    if slash + 1 == length or free < 0:
        return 0
    block.first, block.width = first, free
    return 0 if address_below(address_truncated(first, free), first) else bits
