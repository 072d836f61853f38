"""`router.parse`: each line is read, is a comment, or is refused."""

import random
from ipaddress import IPv4Network, IPv6Network, ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from challenge.router import _module, parse

ALL = 2**32 - 1


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("37", 37),
        ("007", 7),
        ("0X2f", 47),
        ("0b101", 5),
        ("4294967295", ALL),
        ("  10 - 0x14 ", range(10, 21)),
        ("10..20", range(10, 21)),
        ("10–10", 10),
        ("10.0.0.1 # a host", 0x0A000001),
        ("10.0.0.1-10.0.1.0", range(0x0A000001, 0x0A000101)),
        ("10.0.0.1..10.0.0.2", range(0x0A000001, 0x0A000003)),
        ("10.0.0.0/8 ; SBL 1", range(10 << 24, 11 << 24)),
        ("10.0.0.0 / 255.0.0.0 // old style", range(10 << 24, 11 << 24)),
        ("0.0.0.0/0", range(2**32)),
        ("0xC0000000/2", range(3 << 30, 2**32)),
        ('"37",,', 37),
        ('10.0.0.1,"Depot, floor 3"', 0x0A000001),
        ("10.0.0.1\tOffice", 0x0A000001),
        ("37;", 37),
        (";37;", 37),
        ("37; the printer", 37),
        ("1.2.3.0/24 ; SBL123", range(0x01020300, 0x01020400)),
        ("37 ; notes # deny 10.0.0.1", 37),
        ("37// the printer", 37),
        ("37 // 2nd floor", 37),
    ],
)
def test_forms(line, expected):
    assert parse(line).allowed == [expected]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("4294967296", "does not fit in 32 bits"),
        ("-1", "cannot read '-1'"),
        ("1 2", "cannot read"),
        ("1 ; 2", "cannot read"),
        ("1,234", "cannot read"),
        ("1.5", "cannot read"),
        ("ff", "cannot read"),
        ("٣", "cannot read"),
        ("not a value", "cannot read"),
        ("20-10", "ends before it starts"),
        ("10.0.0.1-20", "an address at one end only"),
        ("20-10.0.0.1", "an address at one end only"),
        ("10.0.0.256", "256"),
        ("010.0.0.1", "[Ll]eading zero"),
        ("10.0.0.1/8", "the block starts at 10.0.0.0"),
        ("10.0.0.0/33", "above 32"),
        ("10.0.0.0/255.0.255.0", "not a valid netmask"),
        ("10.0.0.0/0.255.255.255", "not a netmask"),
        ("10.0.0.0//8", "cannot read"),
        ("10.1.0.0/16;deny", "cannot read"),
        ("10.1.0.0/16; deny", "start an exclusion with !"),
        ("10.1.0.0/16 ; guests; DROP", "cannot read"),
        ("10.0.0.0/8 ; except 10.1.0.0/16", "cannot read"),
        ("10.0.0.0/8 ; ohne 10.1.0.0/16", "cannot read"),
        ("1-9; all except 5", "cannot read"),
        ("10.0.0.1;fe80::1", "cannot read"),
        (";Office;10.0.0.1", "cannot read"),
        (";10.0.0.1", "another column"),
        (",10.0.0.1", "another column"),
        ("!10.1.0.0/8", "the block starts at"),
        ("!l0.1.0.0/16", "the exclusion"),
        ("!!10.1.0.0/16", "the exclusion"),
        ("!host 10.1.0.1", "the exclusion"),
        ("!guests", "the exclusion"),
        ("! guests.example.com", "the exclusion"),
        ("2001:db8::1/32", "the block starts at 2001:db8::"),
        ("2001:db8::/129", "above 128"),
        ("2001:db8::/255.0.0.0", "needs a prefix length"),
        ("10.0.0.0/::8", "needs a prefix length"),
        ("1::2::3", "At most one '::'"),
        ("fe80::1%eth0", "cannot read"),
        ("fe80::1; deny", "cannot read"),
        (";fe80::1", "another column"),
        ("10.0.0.1-::ffff:10.0.0.2", "one of each family"),
        ("::1-5", "at one end only"),
        ("10.0.0.0,8", "cannot read"),
        ("10.0.0.0,Office,8", "cannot read"),
        ("10.0.0.1,10.0.0.9", "cannot read"),
        ("10.0.0.1,Office,no", "cannot read"),
        ('10.0.0.1,"Office', "cannot read"),
        ("bits 8", "before the values"),
        ("9" * 5000, "longer than 200"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named(line, message):
    with pytest.raises(ValueError, match=f"^line 4: .*{message}"):
        parse(f"# comment\n1\n\n{line}\n2\n")


def test_the_width():
    assert [parse("BITS = 8\n1", bits).bits for bits in (None, 12)] == [8, 12]
    assert parse("1").bits == 32
    with pytest.raises(ValueError, match="line 2: 256 does not fit in 8 bits"):
        parse("bits 8\n256")


@pytest.mark.parametrize(
    "line",
    [
        "!",
        "!!!",
        "! -----",
        "! Offices",
        "!Our offices",
        "! Changed on 1 May",
        "; 7",
        "; Spamhaus DROP List, except 10.0.0.1",
        ";x",
        "#7",
        "// 7",
    ],
)
def test_comments(line):
    assert parse(f"{line}\n7\n{line}").allowed == [7]


@pytest.mark.parametrize("heading", ["IP", "src_ip_address", "Subnets\n-------", '"IPv4",'])
def test_a_columns_heading(heading):
    assert parse(f"{heading}\n7").allowed == [7]
    with pytest.raises(ValueError, match="line 2: cannot read"):
        parse(f"7\n{heading}")
    with pytest.raises(ValueError, match="no entry under it"):
        parse(heading)


def members(lines):
    items = parse("\n".join(lines)).allowed
    return {value for item in items for value in ([item] if isinstance(item, int) else item)}


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["1-5", "!3"], {1, 2, 4, 5}),
        (["! 2-4 # not these", '"1-5",'], {1, 5}),
        (["1-9", "!2-8", "4-6", "!5"], {1, 4, 6, 9}),
        (["1-3", "!1-3", "7"], {7}),
        (["1-3", "!3-99"], {1, 2}),
        (["5-7", "!0-99", "!7-200"], {5, 6}),
        (["1", "!9"], {1}),
    ],
)
def test_exclusions(lines, expected):
    assert members(lines) == expected


def test_exclusions_alone_are_refused():
    with pytest.raises(ValueError, match=r"only exclusions.* add 0-255"):
        parse("bits 8\n!7")


@given(st.lists(st.tuples(st.integers(0, 31), st.integers(0, 5), st.booleans()), max_size=12))
def test_among_blocks_the_longest_prefix_decides(blocks):
    blocks = [(value >> free << free, free, allow) for value, free, allow in blocks]
    blocks.append((0, 6, True))
    lines = [f"{'' if allow else '!'}{first}/{32 - free}" for first, free, allow in blocks]

    def allows(value):
        return min((free, allow) for first, free, allow in blocks if (first ^ value) >> free == 0)[
            1
        ]

    assert members(lines) == set(filter(allows, range(64)))


SPANS = st.lists(
    st.lists(st.integers(0, 20), min_size=2, max_size=2).map(sorted), min_size=1, max_size=5
)


@given(SPANS, SPANS)
def test_an_exclusion_yields_only_to_an_entry_inside_it(allowed, excluded):
    lines = [f"{a}-{b}" for a, b in allowed] + [f"!{a}-{b}" for a, b in excluded]
    entries, holes = ([set(range(a, b + 1)) for a, b in each] for each in (allowed, excluded))

    def allows(value):
        holding = [entry for entry in entries if value in entry]
        narrowest = min(holding, key=lambda entry: (len(entry), min(entry)), default=None)
        return narrowest and all(narrowest < hole for hole in holes if value in hole)

    assert members(lines) == members(lines[::-1]) == set(filter(allows, range(21)))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("::", 0),
        ("FE80::A # a host", 0xFE80 << 112 | 10),
        ("::ffff:1.2.3.4", 0xFFFF_01020304),
        ("0:0:0:0:0:0:0:0100/120", range(256, 512)),
        ("::1 - ::f", range(1, 16)),
        ("::/0", range(2**128)),
        ("abcd::/16,Office", range(0xABCD << 112, 0xABCE << 112)),
    ],
)
def test_ipv6_forms(line, expected):
    listing = parse(line)
    assert (listing.allowed, listing.allowed6) == ([], [expected])


def test_each_family_has_its_own_exclusions():
    listing = parse("0-9\n::0-::9\n!::1\n!8-9")
    assert (listing.allowed, listing.allowed6) == ([range(8)], [0, range(2, 10)])
    with pytest.raises(ValueError, match="only exclusions for IPv6"):
        parse("1\n!::1")


def test_a_block_list():
    listing = parse("bits 4\n2-9 ; denied in May\n!5", deny=True)
    assert listing.allowed == [range(2), 5, range(10, 16)]
    assert listing.allowed6 == [range(2**128)]
    for line in "10.0.0.1 ; allow", "10.0.0.1,Office,permit":
        with pytest.raises(ValueError, match="line 1: cannot read"):
            parse(line, deny=True)


def test_the_quick_reader_takes_only_what_ipaddress_does():
    rng, taken = random.Random(0), 0
    for _ in range(6000):
        kind, bits = rng.choice([(IPv4Network, 32), (IPv6Network, 128)])
        free = rng.randint(0, bits)
        network = kind((rng.getrandbits(bits) >> free << free, bits - free))
        text = list(rng.choice([str(network), network.exploded, str(network[-1])]))
        for _ in range(rng.randrange(3)):
            place = rng.randrange(len(text) + 1)
            text[place : place + rng.randrange(2)] = rng.choice(["", *"0019fFg:./ -%\0٣"])
        listed = {4: [], 6: []}
        if _module.take_plain("".join(text), listed[4], listed[6]):
            expected = ip_network("".join(text))
            first, last = int(expected[0]), int(expected[-1])
            assert listed.pop(expected.version) == [
                range(first, last + 1) if first < last else first
            ]
            taken += 1
        assert not any(listed.values())
    assert 2000 < taken < 5000
