"""How the package is compiled. setup.py runs this file before there is a package to import."""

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
    # Without fused multiply-add, a seed trains the same weights on every processor.
    "-ffp-contract=off",
    # Vectors pass only between static functions, so notes on their calling convention are noise.
    "-Wno-psabi",
    # A kernel is one large unit, in which gcc would stop inlining too soon. clang ignores this.
    "--param=inline-unit-growth=200",
    "-Wno-unused-command-line-argument",
]

# cpu.pyx checks for the same features.
AVX2_FLAGS = ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"]
