"""How the package is compiled. setup.py runs this file before there is a package to import."""

import runpy
from pathlib import Path

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "annotation_typing": False,
}

FLAGS = [
    "-fno-wrapv",
    # Without fused multiply-add, floating point gives the same results on every processor.
    "-ffp-contract=off",
    # Vectors pass only between static functions, so notes on their calling convention are noise.
    "-Wno-psabi",
    # A problem is one large unit, in which gcc would stop inlining too soon. clang ignores this.
    "--param=inline-unit-growth=200",
    "-Wno-unused-command-line-argument",
]

# cpu.pyx checks for the same features.
AVX2_FLAGS = ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"]

# The architecture as which each engine reads its compiled-in weights.
SHIPPED = {
    "accordion_network_weights": "ACCORDION_RANKING",
    "go_network_weights": "GO_OWNERSHIP",
    "hex_network_weights": "HEX_CASCADE",
    "othello_frontier_weights": "OTHELLO_CONTROL",
    "othello_patterns_weights": "OTHELLO_PATTERNS",
}


def embed_weights(package: Path, folder: Path) -> list[Path]:
    """Put the payload of GAME/_eval/NAME.weights in GAME_NAME_weights.h, as an array so named."""
    weights = runpy.run_path(str(package / "_core" / "network" / "weights.py"))
    folder.mkdir(parents=True, exist_ok=True)
    headers = []
    for name, architecture in SHIPPED.items():
        game, stem, _ = name.split("_")
        source = package / game / "_eval" / f"{stem}.weights"
        try:
            file = weights["as_played"](weights["unpack"](source.read_bytes()))
        except ValueError as error:
            raise ValueError(f"{source}: {error}") from None
        if file.architecture.name != architecture:
            raise ValueError(f"{source} must hold {architecture}, not {file.architecture.name}")
        values = ",".join(map(str, file.payload))
        text = f"static const unsigned char {name}[] __attribute__((aligned(64))) = {{{values}}};\n"
        headers.append(folder / f"{name}.h")
        write_if_changed(headers[-1], text)
    return headers


def write_if_changed(path: Path, text: str) -> None:
    """A newer file would have all that depends on it compiled again."""
    if not path.exists() or path.read_text() != text:
        path.write_text(text)
