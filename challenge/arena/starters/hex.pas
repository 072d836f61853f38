{ A first Hex entry: it builds a straight line down the middle, as best it can. }
unit HexEntry;

interface

function Hex(boardSize, oppRow, oppCol: LongInt; var moveRow, moveCol: LongInt;
             privStorage: Ptr; newGame, playFirst: Boolean): Boolean;

implementation

type
  State = record
    taken: array[0..63, 0..63] of Boolean;
  end;
  StatePtr = ^State;

function Hex(boardSize, oppRow, oppCol: LongInt; var moveRow, moveCol: LongInt;
             privStorage: Ptr; newGame, playFirst: Boolean): Boolean;
var
  row, col, distance, nearest: LongInt;
begin
  with StatePtr(privStorage)^ do begin { all zero on the first call, and kept between calls }
    if oppRow >= 0 then begin
      if taken[oppRow, oppCol] then return false;
      taken[oppRow, oppCol] := true;
    end;
    nearest := boardSize;
    for row := 0 to boardSize - 1 do
      for col := 0 to boardSize - 1 do begin
        if playFirst then distance := Abs(col - boardSize div 2)
        else distance := Abs(row - boardSize div 2);
        if not taken[row, col] and (distance < nearest) then begin
          nearest := distance;
          moveRow := row;
          moveCol := col;
        end;
      end;
    taken[moveRow, moveCol] := true;
  end;
  Hex := true;
end;

end.
