"""`challenge router`: what it reads and what it writes."""

import io
import json
import os
import shutil
import subprocess
from ipaddress import ip_address

import pytest

from challenge._cli import main
from challenge.router import Listing, parse, to_cisco, to_nftables, verify

ALL = 2**32 - 1
OFFICE = """\
# Office networks
10.0.0.0/9
10.128.0.0 - 10.255.255.254
192.168.1.7
192.168.3.7
"""
NFT = shutil.which("nft", path=f"{os.environ.get('PATH', '')}:/usr/sbin")


@pytest.fixture
def run(tmp_path, capsys):
    def run(content, *options):
        path = tmp_path / "allowed.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["router", str(path), *options])
        return status, *capsys.readouterr()

    return run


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
        ("37;", 37),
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
        ("10.0.0.256", "above 255"),
        ("010.0.0.1", "octal"),
        ("10.0.0.1/8", "the block starts at 10.0.0.0"),
        ("10.0.0.0/33", "above 32"),
        ("10.0.0.0/255.0.255.0", "not a netmask"),
        ("2001:db8::/32", "IPv6"),
        ("bits 8", "before the values"),
        ("9" * 5000, "longer than 200"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named(line, message):
    with pytest.raises(ValueError, match=f"^line 4: .*{message}"):
        parse(f"# comment\n1\n\n{line}\n2\n")


@pytest.mark.parametrize("first", ["l0.0.0.1", "host 10.0.0.1", "ff", "bits 33", "bits eight"])
def test_a_slip_does_not_pass_for_a_title(first):
    with pytest.raises(ValueError, match=r"^line 1: "):
        parse(f"{first}\n2\n")


@pytest.mark.parametrize("top", ["host 10.0.0.1", "-5", "a title\n" * 11])
def test_nor_does_data_above_the_header(top):
    with pytest.raises(ValueError, match=r"^line 1: "):
        parse(f"{top}\nbits 32\n2\n")


@pytest.mark.parametrize("title", ["Allowed IPv4 addresses", "src_ip_address", "Subnet", "IPv4"])
def test_titles(title):
    assert parse(f"{title}\n2\n") == Listing([2], 32, (title,))


def test_the_width():
    assert [parse("BITS = 8\n1", bits).bits for bits in (None, 12)] == [8, 12]
    assert parse("1").bits == 32
    with pytest.raises(ValueError, match="line 2: 256 does not fit in 8 bits"):
        parse("bits 8\n256")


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
        "ip access-list extended OFFICE\n"
        " deny ip any host 10.255.255.255\n"
        " permit ip any 10.0.0.0 0.255.255.255\n"
        " permit ip any 192.168.1.7 0.0.2.0\n"
        " deny ip any any\n"
    )


def test_a_narrow_list_lets_no_wider_address_through():
    assert to_cisco([(0xFF, 7, False), (0, 0, True)], 8).splitlines()[1:] == [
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


def nft_check(script):
    command = [NFT, "--check", "--file", "-"]
    return subprocess.run(command, input=script, capture_output=True, text=True)


@pytest.mark.parametrize("content", [OFFICE, "", "0.0.0.0/0", "bits 4\n0-6\n8-15"])
@pytest.mark.parametrize(
    "options", [[], ["--hook", "input", "--name", "input", "--match", "destination"]]
)
def test_nft_accepts_the_script(run, content, options):
    if not NFT or nft_check("add table ip probe\n").returncode:
        pytest.skip("needs nft, and the right to run `nft --check`")
    script = run(content, "--format", "nftables", *options)[1]
    assert nft_check(script).stderr == ""
    assert nft_check(script.replace("add rule", "add rules")).returncode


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
        ("1", ["--max-rules", "1"], "--max-rules is 1, but the list found has 2 rules"),
        ("1", ["--hook", "input"], "--hook is only for --format nftables"),
        (b"\x7fELF\0\0\0\1", [], "not a text file"),
    ],
)
def test_errors_take_one_line(run, content, options, message):
    status, out, err = run(content, *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
