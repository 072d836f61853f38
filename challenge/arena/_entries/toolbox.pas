{ What a Macintosh compiler of 1997 gave a Pascal entry without being asked.

  build_pascal.py puts this unit first in the `uses` clause of each of an entry's units, so that the
  entry's own declarations hide these. }
unit challenge_toolbox;

{$mode objfpc}
{$linklib c}

interface

type
  SignedByte = ShortInt;
  Ptr = ^SignedByte;

{ Sixtieths of a second of the entry's CPU time, times the contest's tick rate. }
function TickCount: LongInt; inline;
function LMGetTicks: LongInt; inline;

function challenge_tick_count: PtrUInt; cdecl; external;

implementation

function getenv(name: PChar): PChar; cdecl; external 'c';

function TickCount: LongInt;
begin
  Result := LongInt(challenge_tick_count);
end;

function LMGetTicks: LongInt;
begin
  Result := TickCount;
end;

var
  fault: Word;

initialization
  { Unbuffered, so that an entry's last words survive a crash. }
  TextRec(Output).FlushFunc := TextRec(Output).InOutFunc;
  TextRec(StdErr).FlushFunc := TextRec(StdErr).InOutFunc;
  Val(StrPas(getenv('CHALLENGE_SEED')), RandSeed, fault);
end.
