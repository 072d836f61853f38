"""A probe of a network, in each build."""

import functools
import shutil
import tempfile
from pathlib import Path
from unittest import mock

import challenge
from challenge._core.builds import on_demand
from challenge._core.builds.compiler import AVX2_FLAGS

RESNET_PROBE = Path(__file__).with_name("resnet_probe.pyx")
# "vnni" is the AVX2 build as it ships. On a processor without VNNI it repeats "avx2".
BUILDS = ["portable", "avx2", "vnni"] if challenge.KERNEL == "avx2" else ["portable"]


@functools.cache
def probe_of(build, original=RESNET_PROBE):
    flags = {"portable": [], "avx2": [*AVX2_FLAGS, "-DCHALLENGE_NO_VNNI"], "vnni": AVX2_FLAGS}
    # Cython remembers a source's flags by its path, so each build compiles a copy.
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(on_demand, "AVX2_FLAGS", flags[build]),
    ):
        source = Path(folder, f"{original.stem}_{build}.pyx")
        shutil.copy(original, source)
        probe = on_demand.compiled(source)
    assert (build != "portable") == probe.AVX2
    assert build == "vnni" or not probe.VNNI
    return probe
