import sys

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


@pytest.fixture(scope="session", autouse=True)
def _bytecode_for_subprocesses(tmp_path_factory):
    """Where Python may write no bytecode, hundreds of them would each compile the package anew."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.dont_write_bytecode:
            patch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.mktemp("bytecode")))
            patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield
