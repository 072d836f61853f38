"""`challenge router`: what it reads and what it writes."""

import io
import json
from ipaddress import ip_address, ip_network
from pathlib import Path

import pytest

from challenge._cli import main
from challenge.router import Listing, parse, to_cisco, to_nftables, verify
from tests.router.planted import planted

ALL = 2**32 - 1
OFFICE = """\
# Office networks
10.0.0.0/9
10.128.0.0 - 10.255.255.254
192.168.1.7
192.168.3.7
"""


@pytest.fixture
def run(tmp_path, capsys):
    def run(content, *options):
        path = tmp_path / "allowed.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["router", str(path), *options])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "first",
    [
        *["l0.0.0.1", "host 10.0.0.1", "ff", "bits 33", "bits eight", "-5", "%10.0.0.1"],
        *["localhost", "gateway.example.com", "any", "permit ip any any", "Everyone except:"],
        *["face:b00g::/32", "Head office,10.0.0.0/8", "!guests", "a title\n" * 11],
    ],
)
@pytest.mark.parametrize("rest", ["2", "bits 32\n2"])
def test_a_slip_does_not_pass_for_a_title(run, first, rest):
    status, _, err = run(f"{first}\n{rest}\n")
    assert status == 2
    assert "allowed.txt: line 1: " in err


@pytest.mark.parametrize("title", ["Allowed IPv4 addresses", "IP address", "Offices:"])
def test_titles(run, title):
    status, out, err = run(f"{title}\n2\n")
    assert (status, out) == run("2")[:2]
    assert f"allowed.txt: passed over the title {title!r}" in err
    assert parse(f"{title}\n2\n") == Listing([2], 32, (title,))


@pytest.mark.parametrize("first", ["!3", ";3"])
def test_an_entry_under_a_title_is_not_part_of_it(run, first):
    data = f"{first}\n{first[0].strip('!')}2-4\n"
    assert run(f"Our networks\n{data}")[:2] == run(data)[:2]
    assert run(data)[0] == 0


CASES = Path(__file__).parents[1] / "data" / "addresses"
EXPECTED = json.loads((CASES / "expected.json").read_text())


def lists_in(out):
    """The JSON's rules for IPv4 and for IPv6."""
    document = json.loads(out)
    networks = [(ip_network(rule["network"]), rule["allow"]) for rule in document["rules6"]]
    return (
        [(rule["mask"], rule["value"], rule["allow"]) for rule in document["rules"]],
        [(int(each.netmask), int(each.network_address), allow) for each, allow in networks],
    )


@pytest.mark.parametrize("options", [[], ["--prefixes"], ["--deny"]], ids=str)
@pytest.mark.parametrize("name", EXPECTED)
def test_a_users_list_is_read_rightly(run, name, options):
    status, out, err = run((CASES / name).read_bytes(), "--json", "--seconds", "0.01", *options)
    deny = "--deny" in options
    if deny and "cisco" in name:
        assert (status, "says itself what it denies" in err) == (2, True)
        return
    for rules, bits in zip(lists_in(out), (32, 128), strict=True):
        listed = [each for each in map(ip_network, EXPECTED[name]) if each.max_prefixlen == bits]
        assert verify([(*cube, allow != deny) for *cube, allow in rules], listed, bits)


@pytest.mark.parametrize("name", EXPECTED)
def test_cidr_gives_the_listed_blocks(run, name):
    text = (CASES / name).read_bytes()
    assert run(text, "--format", "cidr")[1].split() == EXPECTED[name]
    if "cisco" not in name:
        assert run(text, "--format", "cidr", "--deny")[1].split() == EXPECTED[name]


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.parametrize("match", ["source", "destination"])
def test_a_cisco_list_reads_back_as_it_was_written(run, name, match):
    options = ["--format", "cisco", "--prefixes"]
    written = run((CASES / name).read_bytes(), *options, "--match", match)[1]
    assert run(written, "--format", "cidr")[1].split() == EXPECTED[name]
    assert run(written, *options)[1] == written


def test_a_cisco_list_never_grows(run):
    rules = planted("wildcards", 4)[1]
    assert len(lists_in(run(to_cisco(rules, 32), "--json", "--seconds", "1e-6")[1])[0]) == len(
        rules
    )


def test_several_files(run, tmp_path, capsys):
    files = {"a": '["10.0.0.0/24", "10.0.1.0/24"]', "b": "::1", "c": "!10.0.0.0/25", "d": ""}
    paths = [str(tmp_path / name) for name in files]
    for path, text in zip(paths, files.values(), strict=True):
        Path(path).write_text(text)
    assert main(["router", *paths, "--format", "cidr"]) == 0
    assert capsys.readouterr() == (
        "10.0.0.128/25\n10.0.1.0/24\n::1/128\n",
        f"challenge: {paths[3]} has no address\n",
    )
    assert main(["router", *paths, "-o", paths[2]]) == 2
    Path(paths[1]).write_text("::1\n::g")
    assert main(["router", *paths]) == 2
    assert f"{paths[1]}: line 2: " in capsys.readouterr().err


def test_a_block_list_lets_the_other_family_and_wider_addresses_through(run):
    assert lists_in(run("10.0.0.1", "--deny", "--json")[1])[1] == [(0, 0, True)]
    assert lists_in(run("::1", "--deny", "--json")[1])[0] == [(0, 0, True)]
    assert run("bits 8\n7", "--deny", "--format", "cisco")[1].splitlines()[1:] == [
        "ip access-list extended blocked",
        " deny ip host 0.0.0.7 any",
        " permit ip any any",
    ]
    assert "so all are allowed" in run("", "--deny")[2]


def test_ipv6_for_cisco(run):
    def lines(*arguments):
        return run(*arguments, "--format", "cisco")[1].split("\nipv6 access-list ")[1].splitlines()

    # An explicit last denial would stop neighbour discovery.
    assert lines("2001:db8::/32\n!2001:db8::1") == [
        "allowed_v6",
        " deny ipv6 2001:db8::1/128 any",
        " permit ipv6 2001:db8::/32 any",
    ]
    assert lines("::/0", "--deny") == ["blocked_v6", " deny ipv6 any any"]
    assert "all of IPv4 is denied" in run("::1")[2]


@pytest.mark.parametrize(
    "saved",
    [
        OFFICE.encode("utf-8-sig"),
        OFFICE.encode("utf-16"),
        OFFICE.replace("\n", " \r\n\r\n").encode(),
        OFFICE.replace("\n", "\r").encode(),
        f"Our office networks\n===\n{OFFICE}".encode(),
        f"Export of 1 May 2024\nbits 32\n{OFFICE}".encode(),
        f"address\n{OFFICE}{OFFICE}".encode(),
    ],
    ids=range(7),
)
def test_files_as_people_save_them(run, saved):
    assert run(saved)[:2] == run(OFFICE)[:2]


def test_the_table(run):
    assert run("bits 8\n1\n3\n0x41\n0x43\n") == (
        0,
        "rule  mask  value  pattern   action  admits\n"
        "   1  0xBD  0x01   0-0000-1  allow        4\n"
        "   2  0x00  0x00   --------  deny\n"
        "2 rules for 4 allowed values of 8 bits; mean rules scanned: 1.00\n",
        "",
    )


@pytest.mark.parametrize("method", ["best", "buddy"])
def test_json(run, method):
    document = json.loads(run(OFFICE, "--json", "--method", method)[1])
    rules = [(rule["mask"], rule["value"], rule["allow"]) for rule in document["rules"]]
    assert verify(rules, parse(OFFICE).allowed, 32)
    assert len(rules) == {"best": 4, "buddy": 26}[method]
    assert (document["format"], document["allowed"]) == (1, 2**24 + 1)
    assert document["mean_scanned"] == pytest.approx(2, abs=0.001)


def test_empty_and_full_sets(run):
    assert "has no address, so all are denied" in run("")[2]
    assert run("# nothing\n", "--format", "cisco")[1].endswith("allowed\n deny ip any any\n")
    assert run("0.0.0.0/0", "--format", "cisco")[1].endswith("allowed\n permit ip any any\n")


def test_cisco(run):
    assert run(OFFICE, "--format", "cisco", "--name", "OFFICE", "--match", "destination")[1] == (
        "no ip access-list extended OFFICE\n"
        "ip access-list extended OFFICE\n"
        " deny ip any host 10.255.255.255\n"
        " permit ip any 10.0.0.0 0.255.255.255\n"
        " permit ip any 192.168.1.7 0.0.2.0\n"
        " deny ip any any\n"
    )


def test_a_narrow_list_lets_no_wider_address_through():
    assert to_cisco([(0xFF, 7, False), (0, 0, True)], 8).splitlines()[2:] == [
        " deny ip host 0.0.0.7 any",
        " permit ip 0.0.0.0 0.0.0.255 any",
        " deny ip any any",
    ]


def test_nftables_rules_mean_the_same(run):
    def read(line):
        *test, action = line.split()[5:]
        numbers = [int(ip_address(word)) for word in test if "." in word]
        mask, value = {0: [0, 0], 1: [ALL, *numbers], 2: numbers}[len(numbers)]
        return mask, value, action == "accept"

    lines = run(OFFICE, "--format", "nftables")[1].splitlines()
    rules = [read(line) for line in lines if line.startswith("add rule ip challenge allowed_rules")]
    assert verify(rules, parse(OFFICE).allowed, 32)


def test_a_name_cannot_carry_commands():
    for write in (to_cisco, to_nftables):
        with pytest.raises(ValueError, match="must start with a letter"):
            write([(0, 0, False)], 8, name="a\nflush ruleset")


@pytest.mark.parametrize("rule", [(0xFF, 7, "deny"), (0xFF, 7, None), (0xFF, 7), 7])
def test_a_malformed_rule_is_not_guessed_at(rule):
    for call in (lambda: to_cisco([rule], 8), lambda: verify([rule], [7], 8)):
        with pytest.raises(TypeError, match="a rule"):
            call()


def test_standard_input_and_a_file_out(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"1\n")))
    assert main(["router", "-", "--bits", "2", "--json", "-o", str(tmp_path / "out")]) == 0
    assert json.loads((tmp_path / "out").read_text())["bits"] == 2


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("1\n300\n", ["--bits", "8"], "allowed.txt: line 2: 300 does not fit in 8 bits"),
        ("1", ["--bits", "0"], "--bits must be from 1 to 32"),
        ("1", ["--seconds", "-1"], "seconds must be above 0"),
        ("1", ["--max-rules", "1"], "allowed.txt: --max-rules is 1, but the list found has 2"),
        ("1", ["--hook", "input"], "--hook is only for --format nftables"),
        (b"\x7fELF\0\0\0\1", [], "allowed.txt: not a text file"),
        ("1\n::1", ["--max-rules", "3"], "the list found has 4"),
        ("1-2", ["--max-rules", "1", "--format", "cidr"], "the list found has 2"),
        ("1", ["--prefixes", "--method", "buddy"], "--prefixes rules out"),
        ("!1", [], "allowed.txt: there are only exclusions"),
    ],
)
def test_errors_take_one_line(run, content, options, message):
    status, out, err = run(content, *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize("name", ["allowed.txt", "link.txt"])
def test_the_input_is_never_written_over(run, tmp_path, name):
    (tmp_path / "link.txt").symlink_to("allowed.txt")
    status, _, err = run(OFFICE, "-o", str(tmp_path / name))
    assert (status, (tmp_path / "allowed.txt").read_text()) == (2, OFFICE)
    assert name in err


@pytest.mark.parametrize(
    ("name", "options", "written"),
    [
        ("r.json", [], "json"),
        ("r.NFT", [], "nftables"),
        ("r.nft", ["--format", "nftset"], "nftset"),
        ("r.cidr", [], "cidr"),
        ("r.acl", [], "cisco"),
        ("r.txt", [], "table"),
        ("r.txt", ["--json"], "json"),
        ("tmp.x8Kq2", ["--format", "cisco"], "cisco"),
        ("nftables.conf", ["--format", "nftables"], "nftables"),
        ("nftables.conf", [], None),
        ("r.json", ["--format", "table"], None),
        ("r.nft", ["--format", "cisco"], None),
        ("r.csv", [], None),
        ("r.html", ["--json"], None),
    ],
)
def test_a_suffix_is_honoured_or_refused(run, tmp_path, name, options, written):
    out = tmp_path / name
    status, _, err = run(OFFICE, "-o", str(out), *options)
    if written:
        assert out.read_text() == run(OFFICE, "--format", written)[1]
    else:
        assert (status, out.exists()) == (2, False)
        assert name in err


@pytest.mark.parametrize("name", ["missing/file", "."])
def test_a_file_that_cannot_be_opened_is_named(run, tmp_path, capsys, name):
    path = str(tmp_path / name)
    assert run("1", "-o", path)[2].startswith(f"challenge: {path}: ")
    assert main(["router", path]) == 2
    assert capsys.readouterr().err.startswith(f"challenge: {path}: ")
