{ A first Go entry. It needs no rules: a point that has never had a stone repeats no position,
  and another such point beside it is a liberty. When none is left, it passes. }
unit GoEntry;

interface

function Go(boardSize, oppRow, oppCol: LongInt; var moveRow, moveCol: LongInt;
            privStorage: Ptr; storageSize: LongInt; newGame, playBlack: Boolean): Boolean;

implementation

type
  State = record
    used: array[0..18, 0..18] of Boolean;
  end;
  StatePtr = ^State;

function Go(boardSize, oppRow, oppCol: LongInt; var moveRow, moveCol: LongInt;
            privStorage: Ptr; storageSize: LongInt; newGame, playBlack: Boolean): Boolean;
var
  row, col: LongInt;
begin
  with StatePtr(privStorage)^ do begin { all zero on the first call, and kept between calls }
    if oppRow >= 0 then used[oppRow, oppCol] := true;
    for row := 0 to boardSize - 1 do
      for col := 1 to boardSize - 1 do
        if not used[row, col] and not used[row, col - 1] then begin
          used[row, col] := true;
          moveRow := row;
          moveCol := col;
          return true;
        end;
  end;
  moveRow := -1;
  moveCol := -1;
  Go := true;
end;

end.
