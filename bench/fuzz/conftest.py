"""Fuzzing at length: `pytest bench/fuzz -m match`. FUZZ_EXAMPLES sets the number for each test."""

import os

import pytest
from hypothesis import HealthCheck, settings

from challenge._games import GAMES

settings.register_profile(
    "fuzz",
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", "5000")),
    database=None,
    deadline=None,
    print_blob=True,
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture(params=GAMES)
def game(request):
    return GAMES[request.param]
