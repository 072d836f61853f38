"""The nftables script, loaded into a kernel and tried with real packets."""

import socket

import pytest

from challenge.router import minimize, parse, shortest_prefixes, to_nftables, to_nftset
from challenge.router._api.firewalls import HOOKS
from tests.router.network import arrives, own_network

HOST, HOST6 = "192.0.2.1", "2001:db8:1::1"
ANN, BOB, EVE, NEAR6 = "192.0.2.10", "192.0.2.11", "192.0.2.12", "2001:db8:1::10"
FAR, OTHER_FAR, FAR6 = "198.51.100.10", "198.51.100.11", "2001:db8:2::10"


def script(*entries, **options):
    listing = parse("\n".join(entries), deny=options.get("deny", False))
    rules, rules6 = (
        minimize(listing.allowed, listing.bits),
        shortest_prefixes(listing.allowed6, 128),
    )
    return to_nftables(rules, listing.bits, rules6=rules6, **options)


def sets(*entries, **options):
    listing = parse("\n".join(entries))
    return to_nftset(listing.allowed, listing.allowed6, **options)


FORMATS = pytest.mark.parametrize("write", [script, sets])


@pytest.fixture(scope="module")
def namespaces():
    with own_network() as network:
        # So a packet that is missed later was dropped by the rules.
        for ends in (EVE, HOST), (NEAR6, HOST6), (EVE, OTHER_FAR), (NEAR6, FAR6):
            network.expect(True, *ends)
        yield network


@pytest.fixture
def network(namespaces):
    namespaces.reset()
    return namespaces


@pytest.mark.parametrize("hook", ["prerouting", "input"])
def test_only_the_list_gets_in(network, hook):
    network.load(script(ANN, hook=hook))
    network.expect(True, ANN, HOST)
    network.expect(False, BOB, HOST)
    # Once the neighbours know each other, nothing but the rules can hold a packet up.
    network.expect(True, HOST6, NEAR6)
    network.expect(False, NEAR6, HOST6)
    network.expect(False, "fe80::10", "fe80::1")


@pytest.mark.parametrize("hook", ["output", "postrouting"])
def test_only_the_list_is_reached(network, hook):
    network.load(script(ANN, hook=hook, match="destination"))
    network.expect(True, HOST, ANN)
    network.expect(False, HOST, BOB)
    network.expect(True, BOB, HOST)
    network.expect(True, NEAR6, HOST6)
    network.expect(False, HOST6, NEAR6)


def test_only_the_list_is_forwarded(network):
    network.load(script(ANN, hook="forward"))
    network.expect(True, ANN, FAR)
    network.expect(True, NEAR6, HOST6)
    network.expect(True, FAR6, HOST6)
    for ends in (BOB, FAR), (FAR, ANN), (NEAR6, FAR6):
        network.expect(False, *ends)


def test_wildcard_masks(network):
    # 10 and 12 differ in two bits, and with 8 and 14 they make one rule that is no prefix.
    text = script("192.0.2.8", ANN, EVE, "192.0.2.14", hook="input")
    assert "255.255.255.249" in text
    network.load(text)
    for source, expected in (ANN, True), (BOB, False), (EVE, True):
        network.expect(expected, source, HOST)


def test_all_of_ipv4_is_not_ipv6(network):
    network.load(script("0.0.0.0/0", hook="input"))
    network.expect(True, EVE, HOST)
    network.expect(True, HOST6, NEAR6)
    network.expect(False, NEAR6, HOST6)


@pytest.mark.parametrize("hook", HOOKS)
def test_loopback_works_under_an_empty_list(network, hook):
    network.load(script(hook=hook))
    for address in "127.0.0.1", "::1", HOST:
        network.expect(True, address, address)


@pytest.mark.parametrize(("own", "other"), [(HOST, EVE), (HOST6, NEAR6)])
def test_the_host_keeps_its_own_connections(network, own, other):
    network.load(script(ANN, hook="input"))
    client, server = (network.socket(each, kind=socket.SOCK_STREAM) for each in (own, other))
    server.listen()
    client.settimeout(10)
    client.connect(server.getsockname())
    with server.accept()[0] as accepted:
        accepted.sendall(b"hello")
        assert client.recv(16) == b"hello"


def test_errors_about_an_allowed_connection_get_in(network):
    network.load(script(ANN, hook="input"))
    client, server = network.socket(ANN), network.socket(HOST)
    assert arrives(client, server, True)
    server.connect(client.getsockname())
    client.close()
    # As a router on the way would, `near` sends its ICMP errors from an address off the list.
    network.load(script(EVE, hook="input"))
    server.send(b"hello")
    with pytest.raises(ConnectionRefusedError):
        server.recv(16)


def test_dhcpv6_goes_on(network):
    network.load(script(hook="input", name="in") + script(hook="output", name="out"))
    client, server = network.socket("fe80::1", 546), network.socket("fe80::10", 547)
    # A request goes to a group, so its answer is no reply to connection tracking.
    assert arrives(network.socket("fe80::10"), client, True)
    assert arrives(client, server, True)


def test_an_address_that_is_removed_loses_its_open_connection(network):
    network.load(script(ANN, BOB, hook="input"))
    client, server = network.socket(BOB), network.socket(HOST)
    assert arrives(client, server, True)
    assert arrives(server, client, True)
    network.load(script(ANN, hook="input"))
    assert not arrives(client, server, False)
    network.expect(True, ANN, HOST)


def test_another_hook_replaces_the_old_one(network):
    network.load(script(ANN, hook="input"))
    network.load(script(ANN, hook="forward"))
    network.expect(True, BOB, HOST)
    network.expect(False, BOB, FAR)
    network.load(script(ANN))
    network.expect(True, BOB, FAR)


@pytest.mark.parametrize("before", [None, *HOOKS])
def test_no_rule_outlives_a_reload(network, before):
    def rules():
        return sorted(line for line in network.load("list ruleset").splitlines() if "\t\t" in line)

    for after in None, "input":
        network.load("flush ruleset\n" + script(BOB, hook=after))
        fresh = rules()
        network.load("flush ruleset\n" + script(ANN, hook=before))
        network.load(script(BOB, hook=after))
        assert rules() == fresh


def test_a_second_list_on_a_hook_is_refused(network):
    network.load(script(ANN, hook="input", name="office"))
    second = script(BOB, hook="input", name="depot")
    refused = network.nft(second)
    assert refused.returncode
    assert "a list of another name has this hook" in refused.stderr
    network.expect(True, ANN, HOST)
    network.expect(False, BOB, HOST)
    network.load(
        "flush chain inet challenge office_rules\ndelete chain inet challenge office_rules"
    )
    network.load(second)
    network.expect(True, BOB, HOST)
    network.expect(False, ANN, HOST)


def test_sources_and_destinations_may_share_a_hook(network):
    network.load(script(ANN, hook="forward", name="from"))
    network.load(script(FAR, hook="forward", name="to", match="destination"))
    network.expect(True, ANN, FAR)
    network.expect(False, BOB, FAR)
    network.expect(False, ANN, OTHER_FAR)


def test_a_chain_of_ones_own_jumps_to_the_list(network):
    network.load(script(ANN))
    network.expect(True, BOB, HOST)
    network.load(
        "add chain ip challenge mine { type filter hook input priority 0; }\n"
        "add rule ip challenge mine jump allowed_rules\n"
    )
    network.expect(False, BOB, HOST)
    network.load(script(BOB))
    network.expect(True, BOB, HOST)
    network.expect(False, ANN, HOST)


def test_a_hook_in_the_ip_table_is_replaced_too(network):
    network.load(
        "add table ip challenge\n"
        "add chain ip challenge allowed_rules { type filter hook input priority filter; }\n"
        "add rule ip challenge allowed_rules drop\n"
    )
    network.load(script(ANN, hook="input"))
    network.expect(True, ANN, HOST)


@pytest.mark.parametrize("name", ["input", "a-b", "x" * 64, "input_source_lock"])
@pytest.mark.parametrize("hook", [None, "input"])
def test_any_name_loads(network, name, hook):
    network.load(script("bits 4", "0-6", "8-15", name=name, hook=hook))


def introduce(network):
    """Once the neighbours know each other, nothing but the rules can hold a packet up."""
    for ends in (NEAR6, HOST6), (NEAR6, FAR6), (FAR6, HOST6):
        network.expect(True, *ends)


@FORMATS
@pytest.mark.parametrize("deny", [False, True])
def test_both_families(network, write, deny):
    introduce(network)
    network.load(write(ANN, "2001:db8::/32", f"!{FAR6}", hook="input", deny=deny))
    for source, listed in (ANN, True), (BOB, False), (NEAR6, True), (FAR6, False):
        network.expect(listed != deny, source, HOST6 if ":" in source else HOST)
    # A reload leaves nothing of the old list, in either family.
    network.load(write(BOB, hook="input", deny=deny))
    for source, listed in (ANN, False), (BOB, True), (NEAR6, False):
        network.expect(listed != deny, source, HOST6 if ":" in source else HOST)


@FORMATS
def test_ipv6_destinations(network, write):
    introduce(network)
    network.load(write(FAR6, hook="forward", match="destination"))
    network.expect(True, NEAR6, FAR6)
    network.expect(False, FAR6, NEAR6)
    network.expect(False, ANN, FAR)


@FORMATS
def test_a_block_list_shares_a_hook_with_an_allow_list(network, write):
    network.load(write(ANN, BOB, hook="input"))
    network.load(write(BOB, hook="input", deny=True))
    for source, expected in (ANN, True), (BOB, False), (EVE, False):
        network.expect(expected, source, HOST)


@FORMATS
def test_a_block_list_leaves_the_rest_to_the_chain_that_jumps_to_it(network, write):
    introduce(network)
    network.load(write(BOB, NEAR6, deny=True))
    for family in "ip", "ip6":
        network.load(
            f"add chain {family} challenge mine {{ type filter hook input priority 0; }}\n"
            f"add rule {family} challenge mine meta l4proto udp jump blocked_rules\n"
        )
    network.load(f"add rule ip challenge mine ip saddr {EVE} drop")
    for source, expected in (ANN, True), (BOB, False), (EVE, False), (NEAR6, False), (FAR6, True):
        network.expect(expected, source, HOST6 if ":" in source else HOST)


def test_one_format_replaces_the_other(network):
    for write, source, other in (sets, ANN, BOB), (script, BOB, ANN), (sets, EVE, ANN):
        network.load(write(source, hook="input"))
        network.expect(True, source, HOST)
        network.expect(False, other, HOST)


@FORMATS
def test_the_ends_of_the_address_space_load(network, write):
    network.load(write("0.0.0.0/0", "::/0", hook="input"))
    network.expect(True, EVE, HOST)
    network.expect(True, NEAR6, HOST6)
    network.load(
        write("0.0.0.0", "255.255.255.255", "::", "::1.2.3.4", "::ffff:1.2.3.4", "ffff::/16")
    )
