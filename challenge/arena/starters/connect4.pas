{ A first Connect Four entry: it drops its disc as near the middle as there is room. }
unit ConnectFourEntry;

interface

function ConnectFour(numCols, numRows, numToWin, oppCol: LongInt; var moveCol: LongInt;
                     privStorage: Ptr; storageSize: LongInt; newGame, playFirst: Boolean): Boolean;

implementation

type
  State = record
    height: array[0..63] of LongInt;
  end;
  StatePtr = ^State;

function ConnectFour(numCols, numRows, numToWin, oppCol: LongInt; var moveCol: LongInt;
                     privStorage: Ptr; storageSize: LongInt; newGame, playFirst: Boolean): Boolean;
var
  col, nearest: LongInt;
begin
  with StatePtr(privStorage)^ do begin { all zero on the first call, and kept between calls }
    if oppCol >= 0 then Inc(height[oppCol]);
    nearest := numCols;
    for col := 0 to numCols - 1 do
      if (height[col] < numRows) and (Abs(col - numCols div 2) < nearest) then begin
        nearest := Abs(col - numCols div 2);
        moveCol := col;
      end;
    Inc(height[moveCol]);
  end;
  ConnectFour := true;
end;

end.
