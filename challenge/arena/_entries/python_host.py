"""Runs a Python or Cython entry for one game. _referee/players/hosted.py describes its protocol.

    python_host.py STORAGE_SIZE SEED PACKAGES ORIGIN python COPY MODULES FUNCTION SHAPE
    python_host.py STORAGE_SIZE SEED PACKAGES ORIGIN package FUNCTION SHAPE
    python_host.py STORAGE_SIZE SEED PACKAGES ORIGIN cython MODULE HOST_LIBRARY

It is a program of its own and imports nothing of the package, so that it starts quickly.
"""

import importlib.machinery
import importlib.util
import operator
import os
import random
import reprlib
import sys
import traceback
from pathlib import Path
from time import thread_time_ns
from types import ModuleType
from typing import Any, NoReturn


class Host:
    def __init__(self, storage_size: int) -> None:
        self.storage_size = storage_size
        # The standard streams become the entry's: nothing to read, and both others to the log.
        self.requests, self.replies = os.dup(0), os.dup(1)
        if calls := os.getenv("CHALLENGE_CALLS"):  # A debugger wants the terminal.
            self.requests = os.open(calls, os.O_RDONLY)
        else:
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def say(self, line: str) -> None:
        os.write(self.replies, " ".join(line.split())[:400].encode(errors="replace") + b"\n")

    def give_up(self, line: str) -> NoReturn:
        self.say(line)
        os._exit(0)

    def serve_python(
        self, origin: Path, copy: str, modules: str, function: str, shape: str
    ) -> None:
        name = "challenge_entry" if origin.stem in sys.modules else origin.stem
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(origin) if origin.exists() else copy
        sys.path.insert(0, modules)
        exec(compile(Path(copy).read_bytes(), module.__file__, "exec"), vars(module))
        self.answer_calls(module, function, shape)

    def serve_package(self, origin: Path, function: str, shape: str) -> None:
        top = origin.parent
        while (top.parent / "__init__.py").exists():
            top = top.parent
        is_free = top.name.isidentifier() and top.name not in sys.modules
        name = top.name if is_free else "challenge_entry"
        _load(name, top / "__init__.py")
        inner = origin.relative_to(top).with_suffix("").parts
        module = importlib.import_module(".".join([name, *inner]).removesuffix(".__init__"))
        self.answer_calls(module, function, shape)

    def serve_cython(self, seed: int, module_file: str, host_library: str) -> None:
        import ctypes

        # PyDLL keeps the GIL, in case the entry uses Python objects. The entry needs its clock.
        host = ctypes.PyDLL(host_library, ctypes.RTLD_GLOBAL)
        module = _load("challenge_entry", Path(module_file))
        libc = ctypes.CDLL(None)
        stdout = ctypes.c_void_p.in_dll(libc, "__stdoutp" if sys.platform == "darwin" else "stdout")
        libc.setbuf(stdout, None)
        host.challenge_serve(
            self.requests,
            self.replies,
            ctypes.c_void_p(module.CHALLENGE_CALL),
            ctypes.c_size_t(self.storage_size),
            seed,
        )

    def answer_calls(self, module: ModuleType, function: str, shape: str) -> None:
        entry = getattr(module, function, None)
        if not callable(entry):
            self.give_up(f"fault defines no function {function}")
        storage = bytearray(self.storage_size)
        inside = 0
        ready = thread_time_ns()
        self.say("ready")
        for line in os.fdopen(self.requests, "rb"):
            numbers = map(int, line.split())
            length = next(numbers)
            arguments = [
                storage if kind == "s" else bool(next(numbers)) if kind == "b" else next(numbers)
                for kind in shape
            ]
            called = thread_time_ns()
            answer = entry(*arguments)
            returned = thread_time_ns()
            inside += returned - called
            if len(storage) > self.storage_size:
                self.give_up("overrun after")
            if len(storage) < self.storage_size:
                self.give_up("fault made its storage shorter")
            try:
                words = _answer_words(answer, length)
            except (TypeError, ValueError):
                self.give_up(f"fault gave a malformed answer: {_shown(answer)}")
            self.say(f"move {inside} {returned - ready - inside} {words}")


class NumpySeeder:
    """An import hook that seeds NumPy's global generator, so only its users wait for NumPy."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        spec: Any = name == "numpy.random" and importlib.machinery.PathFinder.find_spec(name, path)
        if not spec:
            return None
        execute = spec.loader.exec_module

        def execute_and_seed(module: ModuleType) -> None:
            execute(module)
            module.seed(self.seed)

        spec.loader.exec_module = execute_and_seed
        return spec


def _load(name: str, file: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec
    assert spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _answer_words(answer: Any, length: int) -> str:
    if not isinstance(answer, tuple | list):
        raise TypeError
    legal, *numbers = answer
    # NumPy's integers and booleans are welcome. Floats are not, nor is True as a row.
    is_boolean = type(legal).__name__ in ("bool", "bool_")
    truth = bool(legal if is_boolean else operator.index(legal))
    move = [operator.index(number) for number in numbers if not isinstance(number, bool)]
    if not len(move) == len(numbers) == length or any(abs(number) >= 2**63 for number in move):
        raise ValueError
    return " ".join(f"{number:d}" for number in (truth, *move))


def _shown(answer: object) -> str:
    try:
        return reprlib.repr(answer)
    except ValueError:  # An integer with too many digits to print.
        return f"a {type(answer).__name__}"


def observe(trace: int) -> None:
    """Write the trace of dependencies.py, where observer.c cannot. A hook makes `id` slower."""

    def note(kind: str, path: object) -> None:
        if isinstance(path, str | bytes | os.PathLike) and (name := os.fsdecode(path)):
            folder = "" if name.startswith("/") else f"{Path.cwd()}/./"
            if (record := f"{kind}{folder}{name}\0") not in seen and "\0" not in name:
                seen.add(record)
                os.write(trace, os.fsencode(record))

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event == "open":
            writes = args[2] & (os.O_WRONLY | os.O_TRUNC | os.O_APPEND | os.O_EXCL)
            note("w" if writes else "u" if args[2] & os.O_RDWR else "r", args[0])
        elif event in ("os.mkdir", "os.rename"):
            note("w", args[event == "os.rename"])
        elif event in ("os.listdir", "os.scandir") and importers.isdisjoint(
            sys._getframe(1).f_globals
        ):
            note("l", args[0] or ".")

    def stat(path: Any, *, real: Any = os.stat, **options: Any) -> Any:
        note("t", path)
        return real(path, **options)

    seen, importers = set[str](), {"FileFinder", "FastPath"}  # They list all of sys.path.
    os.stat = sys.modules["posix"].stat = stat  # type: ignore[attr-defined]  # It has no event.
    sys.addaudithook(hook)


def main() -> None:
    storage_size, seed, packages, origin, language, *details = sys.argv[1:]
    del sys.argv[1:]
    host = Host(int(storage_size))
    sys.path[:] = [path for path in sys.path if path != str(Path(__file__).resolve().parent)]
    if folder := os.getenv("CHALLENGE_FOLDER"):
        os.chdir(folder)
        sys.path.insert(0, folder)
    sys.path.insert(0, str(Path(origin).parent))
    sys.path.append(packages)
    random.seed(int(seed))
    sys.meta_path.insert(0, NumpySeeder(int(seed)))
    if trace := os.getenv("CHALLENGE_AUDIT"):
        observe(os.open(trace, os.O_WRONLY | os.O_APPEND))
    try:
        if language == "python":
            host.serve_python(Path(origin), *details)
        elif language == "package":
            host.serve_package(Path(origin), *details)
        else:
            host.serve_cython(int(seed), *details)
    except BaseException as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals is globals():
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames, file=sys.__stderr__)
        if frames and os.getenv("CHALLENGE_CALLS"):
            importlib.import_module("pdb").post_mortem(frames)
        host.give_up(f"fault raised {type(error).__name__}: {error}".removesuffix(": "))
    os._exit(0)  # Without waiting for the entry's threads.


if __name__ == "__main__":
    main()
