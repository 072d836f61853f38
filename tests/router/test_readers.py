"""Tables, providers' JSON, the registries' statistics and Cisco lists: read rightly or refused."""

import json
import random
from ipaddress import IPv4Address

import pytest

from challenge.router import parse, parse_all, to_cidr
from tests.reference import router as reference


def blocks(text, **options):
    listing = parse(text, **options)
    return to_cidr(listing.allowed, listing.allowed6).split()


@pytest.mark.parametrize(
    "text",
    [
        "name,IP address\nOffice,10.0.0.0/8\nLab,::1",
        "Our networks,\n,\nCIDR;Note\n10.0.0.0/8;not for guests\n;\n# old\n::1;",
        "network,country_code\n10.0.0.0/8,NO\n::1,SE",
        "host\tip\tvlan\nmail\t10.0.0.0/8\t7\nweb\t::1\t8",
        'ip, note\n10.0.0.0/8, "two lines:\n192.0.2.1 was here"\nip, note\n::1',
        ",network,action\n,10.0.0.0/8,allow\n,::1,allow\n,192.0.2.1,\n,!192.0.2.1,",
    ],
)
def test_tables(text):
    assert blocks(text) == ["10.0.0.0/8", "::1/128"]


@pytest.mark.parametrize(
    ("headings", "row", "message"),
    [
        ("network,action", "10.0.0.0/8,Deny", "may take the entry back"),
        ("network,enabled", "10.0.0.0/8,FALSE", "may take the entry back"),
        ("network,enabled", "10.0.0.0/8,0", "may take the entry back"),
        ("network,blocked", "10.0.0.0/8,yes", "may take the entry back"),
        ("network,note", "10.0.0.0/8,all of it except for 10.1.0.0/16", "may take the entry back"),
        ("start_ip,end_ip", "10.0.0.1,10.0.0.9", "second column of addresses"),
        ("network,mask", "10.0.0.0,255.0.0.0", "second column of addresses"),
        ("network,prefix", "10.0.0.0,8", "size of a block"),
        ("network,x", "10.0.0.0,/8", "size of a block"),
        ("network,note", ",Office", "no address under 'network'"),
        ("network,note", "10.0.0.1,a,deny", "more cells"),
        ("network,note", '10.0.0.1,"open\n10.0.0.2,b', "cannot read the row"),
        ("network,note", "10.0.0.1/8,a", "bits set beyond"),
    ],
)
def test_a_row_that_may_mean_something_else_is_refused(headings, row, message):
    with pytest.raises(ValueError, match=f"^line 3: .*{message}"):
        parse(f"{headings}\n\n{row}\n")


def test_a_verdict_must_agree_with_the_kind_of_list():
    assert parse("ip,action\n0.0.0.0,deny", deny=True).allowed == [range(1, 2**32)]
    with pytest.raises(ValueError, match="line 2: 'allow'"):
        parse("ip,action\n0.0.0.0,allow", deny=True)


BOTH = ["10.0.0.0/8", "::1/128"]


@pytest.mark.parametrize(
    "document",
    [
        BOTH,
        {
            "creationTime": "2025-03-08T10:21:44",
            "prefixes": [{"ipv4Prefix": BOTH[0]}, {"ipv6Prefix": BOTH[1]}],
        },
        {"values": [{"name": "Storage", "properties": {"addressPrefixes": BOTH, "x": None}}]},
        {"regions": [{"cidrs": [{"cidr": each, "tags": ["OCI"]} for each in BOTH]}]},
        {"result": {"ipv4_cidrs": BOTH[:1], "ipv6_cidrs": BOTH[1:]}, "success": True},
        {"addresses": BOTH[:1], "ipv6_addresses": BOTH[1:]},
    ],
)
def test_providers(document):
    assert blocks(json.dumps(document)) == BOTH


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"addresses": ["10.0.0.0/8"], "other": ["10.1.0.0/16"]}', "under 'other': cannot tell"),
        ('{"prefixes": [{"ip_prefix": "10.0.0.0/8", "action": "deny"}]}', "cannot tell"),
        ('{"addresses": ["10.0.0.0/8", null]}', "is not an address"),
        ('{"addresses": ["10.0.0.1/8"]}', "bits set beyond"),
        ('{"message": "Forbidden"}', "has no address"),
        ('{"addresses":\n["10.0.0.0/8"', "line 2: not valid JSON"),
        ('{"a":' * 100_000, "nested too deeply"),
        ('{"a": ' + "9" * 5000 + "}", "has no address"),
    ],
    ids=range(8),
)
def test_other_json_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        parse(text)


RECORD = "arin|US|ipv4|10.0.0.0|3|20030915|assigned|a1b2"


@pytest.mark.parametrize(
    "line",
    [
        "arin|US|ipv4|10.0.0.0|2",
        "arin|US|ipv4|10.0.0.0|0|20030915|assigned",
        "arin|US|ipv4|255.255.255.255|2|20030915|assigned",
        "arin|US|ipv6|10.0.0.0|8|20030915|assigned",
        "arin|US|ipv6|2001:db8::|16|20030915|assigned",
        "arin|US|asn|10.0.0.0|1|20030915|assigned",
        "10.0.0.0/8",
    ],
)
def test_a_bad_record_is_named(line):
    with pytest.raises(ValueError, match=r"^line 2: "):
        parse(f"{RECORD}\n{line}")


def test_notes_on_statistics():
    listing = parse(f"2.3|arin|1|9|1|1|-0500\n{RECORD}\narin||ipv4|0.0.0.0|1||reserved|")
    assert listing.allowed == [range(10 << 24, (10 << 24) + 3), 0]
    assert [note[:22] for note in listing.notes] == [
        "has 2 of the 9 records",
        "available or reserved ",
    ]


@pytest.mark.parametrize("seed", range(40))
def test_cisco_lists_against_trying_every_address(seed):
    rng = random.Random(seed)
    wildcards = [rng.getrandbits(8) for _ in range(rng.randint(1, 10))]
    entries = [(rng.getrandbits(8), wildcard, rng.random() < 0.6) for wildcard in wildcards]
    lines = [
        f"{place}0 {'permit' if allow else 'deny'} {IPv4Address(value)} {IPv4Address(wildcard)}"
        for place, (value, wildcard, allow) in enumerate(entries, 1)
    ]
    rng.shuffle(lines)
    items = parse("\n".join(["ip access-list standard A", *lines])).allowed
    found = [each for item in items for each in ([item] if isinstance(item, int) else item)]
    rules = [(~wildcard, value & ~wildcard, allow) for value, wildcard, allow in entries]
    assert found == [each for each in range(512) if reference.decision(rules, each)]


def test_what_ios_shows():
    assert blocks(
        "R1#show access-lists\n"
        "Standard IP access list 10\n"
        "    20 deny   10.0.0.1\n"
        "    10 permit 10.0.0.0, wildcard bits 0.0.0.3 (12 matches)\n"
        "IPv6 access list SIX\n"
        "    permit ipv6 2001:DB8::/32 any (1 match) sequence 20\n"
        "    deny ipv6 2001:DB8::/33 any log sequence 10\n"
        "R1#"
    ) == ["10.0.0.0/30", "2001:db8:8000::/33"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("permit tcp any any", "more than one address"),
        ("deny tcp host 10.0.0.1 any eq 22", "more than one address"),
        ("permit 47 host 10.0.0.1 any", "more than one address"),
        ("permit ip host 10.0.0.1 host 10.0.0.2", "more than one address"),
        ("permit ip host 10.0.0.1 any time-range DAY", "more than one address"),
        ("deny ip any any fragments", "more than one address"),
        ("permit ip object-group A any", "cannot read"),
        ("permit ip host 10.0.0.1", "missing"),
        ("permit ip any host 10.0.0.1", "tests the destination"),
        ("10 permit ip any any", "comes twice"),
        ("permit ip 0.0.0.1 255.255.255.254 any", "separate runs"),
        ("permit ip 10.0.0.0 255.0.0.0 any", "is a netmask"),
        ("no 10", "no rule of an IOS access list"),
        ("evaluate SESSIONS", "no rule of an IOS access list"),
        ("access-list OUT extended permit ip 10.0.0.0 255.0.0.0 any", "no rule of an IOS"),
        ("access-list 7 permit any", "second access list"),
        ("no ip access-list extended A", "takes back"),
        ("ipv6 access-list B", "has no rule"),
    ],
)
def test_a_cisco_line_is_never_dropped(line, message):
    with pytest.raises(ValueError, match=f"^line 4: .*{message}"):
        parse(f"!\nip access-list extended A\n permit ip host 10.0.0.9 any\n {line}\n")


@pytest.mark.parametrize(
    "published", ['["0.0.0.1", "0.0.0.9"]', "1\n9", "ip,note\n1,a\n9,b", "1\n8-9\n!8"]
)
def test_an_entry_stays_only_inside_an_exclusion_of_its_own_text(published):
    texts = {"published": published, "ours": "2\n!0-7"}
    assert parse_all(texts, 8).allowed == [2, 9]
    assert parse_all(texts, 8, deny=True).allowed == [range(2), range(3, 9), range(10, 256)]


@pytest.mark.parametrize(
    ("one", "other", "message"),
    [
        ("bits 8\n1", "1", "8 and 32 bits"),
        ("access-list 1 permit 10.0.0.1", "access-list 100 permit ip any host 10.0.0.1", "source"),
    ],
)
def test_lists_that_do_not_go_together(one, other, message):
    with pytest.raises(ValueError, match=f"^a, b: .*{message}"):
        parse_all({"a": one, "b": other})
