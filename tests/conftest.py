import pytest
from hypothesis import HealthCheck, settings

from challenge._games import GAMES

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(params=GAMES)
def game(request):
    """Runs a test once for each game in the table."""
    return GAMES[request.param]
