"""Compiles a Pascal unit into a library, with Free Pascal in its Macintosh mode."""

import os
import re
import shutil
from pathlib import Path

from challenge._core.board.game import Game
from challenge._games import GAMES
from challenge.arena._entries.build_c import failure_of
from challenge.arena._entries.cache import cached
from challenge.arena._entries.prototype import shape
from challenge.arena._entries.sources import Sources, language_of, without_pascal_comments
from challenge.arena._errors import EntryError

_TOOLBOX = Path(__file__).with_name("toolbox.pas")
# Entries of 1997 name these for what toolbox.pas has, so they exist, and are empty.
_MAC_UNITS = "events", "lowmem", "mactypes", "memory", "osutils"
_UNIT = re.compile(rb"\s*unit\s+(\w+)\b.*?\binterface\b(\s+uses\b)?", re.I | re.DOTALL)
_OPTIONS = "-Cg", "-Sg", "-l-", "-v0e", "-Se20"
_DEBUG = "-O-", "-gw2", "-Cr", "-Xs-"

# A LongInt has 4 bytes, where the host's long may have 8.
_GLUE = """\
library challenge_glue;
{{$mode objfpc}}
uses challenge_toolbox, {unit};

function challenge_call(given, answer: PPtrInt; storage: Pointer): LongInt; cdecl;
var
  chosen: array[0..1] of LongInt;
  index: LongInt;
begin
  for index := 0 to 1 do chosen[index] := Low(LongInt);
  Result := Ord({unit}.{function}({arguments}));
  for index := 0 to 1 do
    if chosen[index] <> Low(LongInt) then answer[index] := chosen[index];
end;

exports challenge_call name 'challenge_call';

{{$ifopt R+}}
procedure abort; cdecl; external 'c';
procedure __sanitizer_symbolize_pc(pc: Pointer; form, line: PChar; size: PtrUInt); cdecl; external;

var
  usual: TErrorProc;
  line: array[0..999] of Char;

{{ By a signal, for gdb. The sanitizer cannot unwind through Pascal's library by itself. }}
procedure StopAtRangeError(code: LongInt; address: CodePointer; frame: Pointer);
begin
  if code = 201 then begin
    __sanitizer_symbolize_pc(address, '    #0 %p in %f %S', line, SizeOf(line));
    WriteLn(StdErr, 'Range check error', LineEnding, PChar(line));
    abort;
  end;
  if Assigned(usual) then usual(code, address, frame);
end;

begin
  usual := ErrorProc;
  ErrorProc := @StopAtRangeError;
{{$endif}}
end.
"""


def build_entry(game_name: str, sources: Sources, debug: bool) -> Path:
    """A shared library whose `challenge_call` calls the entry."""
    game = GAMES[game_name]
    compiler = shutil.which("fpc")
    if compiler is None:
        raise EntryError(
            f"{sources.origin} needs Free Pascal: on Debian or Ubuntu, run "
            "`apt install fp-compiler`"
        )
    units = {
        name: heading
        for name, text in sources.files.items()
        if language_of(name) == "pascal" and (heading := _UNIT.match(without_pascal_comments(text)))
    }
    if sources.main not in units:
        raise EntryError(f"{sources.origin} is not a unit, with {game.prototype} in its interface")
    unit = units[sources.main][1].decode()
    glue = _GLUE.format(unit=unit, function=game.prototype, arguments=_arguments(game))
    toolbox = _TOOLBOX.read_bytes()
    options = [*_OPTIONS, *(_DEBUG if debug else ["-O2"])]

    def build(folder: Path) -> None:
        sources.write(folder / "source")
        (folder / "challenge_glue.pas").write_text(glue)
        (folder / "challenge_toolbox.pas").write_bytes(toolbox)
        for name in _MAC_UNITS:
            (folder / f"{name}.pas").write_text(f"unit {name}; interface implementation end.")
        # The compiler finds a unit by its name, which its file need not have. The entry's is last.
        for name, heading in reversed(units.items()):
            text, end = sources.files[name], heading.end()
            uses = b" challenge_toolbox," if heading[2] else b" uses challenge_toolbox;"
            # An option would forbid a unit to choose another mode in the usual place.
            mode = b"" if b"{$mode " in text.lower() else b"{$mode macpas}"
            (folder / "source" / name).write_bytes(mode + text[:end] + uses + text[end:])
            pointer = folder / f"{heading[1].decode().lower()}.pas"
            quote = '"' if "'" in name else "'"
            pointer.write_bytes(os.fsencode(f"{{$I {quote}source/{name}{quote}}}\n"))
        includes = sorted({f"-Fi{Path('source', name).parent}" for name in sources.code})
        command = [compiler, *options, *includes, "-oentry.so", "challenge_glue.pas"]
        if (message := failure_of(command, folder)) is None:
            return
        if re.match(r"challenge_glue\.pas\(.*Identifier not found", message):
            raise EntryError(f"{sources.origin} has no function {game.prototype} in its interface")
        if message.startswith("challenge_glue.pas("):
            message = f"its {game.prototype} must have the parameters of the starter's\n{message}"
        raise EntryError(f"{sources.origin} does not compile:\n{message}")

    stamp = Path(compiler).stat().st_mtime_ns
    return cached((compiler, stamp, options, sources.digest, glue, toolbox), build) / "entry.so"


def _arguments(game: Game) -> str:
    kinds = shape(game)
    words = [
        f"given[{index}]{' <> 0' if kind == 'b' else ''}"
        for index, kind in enumerate(kinds.replace("s", ""))
    ]
    move = [f"chosen[{index}]" for index in range(len(game.move_numbers(game.no_move)))]
    storage = kinds.index("s")
    return ", ".join([*words[:storage], *move, "storage", *words[storage:]])
