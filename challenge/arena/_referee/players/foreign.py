"""What all players that are processes of their own have in common."""

from challenge.arena._referee.players.player import Player, PlayerConfig
from challenge.arena._referee.processes.program import Program


class ForeignPlayer(Player):
    def __init__(
        self,
        config: PlayerConfig,
        command: list[str],
        variables: dict[str, str] | None = None,
        is_fork_server: bool = False,
    ) -> None:
        self._config = config
        self._program = Program(
            command,
            environment(config) | (variables or {}),
            context=config.context,
            time_limit=config.time_limit,
            memory=config.memory + config.storage,
            output_bytes=config.output_bytes,
            is_sanitized=config.debug,
            is_fork_server=is_fork_server,
        )

    def seconds(self) -> float:
        return self._program.seconds()

    def check_limits(self) -> None:
        self._program.check_limits()

    def close(self) -> str:
        self._program.close()
        return self._program.output


def environment(config: PlayerConfig) -> dict[str, str]:
    return config.variables | {
        "CHALLENGE_SEED": str(config.seed),
        "PYTHONHASHSEED": str(config.seed),
        "CHALLENGE_TICK_RATE": repr(config.tick_rate),
    }


def quoted(data: bytes) -> str:
    """An entry's words, short and printable enough for a forfeit's reason."""
    text = " ".join(data[:200].decode(errors="replace").split())
    return "".join(letter if letter.isprintable() else "?" for letter in text)
