{ A first Othello entry: it keeps the board, and plays its first legal move. }
unit OthelloEntry;

interface

function Othello(boardSize, oppRow, oppCol: LongInt; var moveRow, moveCol: LongInt;
                 privStorage: Ptr; storageSize: LongInt; newGame, playBlack: Boolean): Boolean;

implementation

type
  Disc = (empty, black, white);
  Board = array[-1..64, -1..64] of Disc; { with an empty border, at which every run ends }
  BoardPtr = ^Board;

const
  discOf: array[Boolean] of Disc = (white, black);

{ Puts a disc there and turns what it encloses. False, with no change, if that is nothing. }
function Play(var discs: Board; row, col: LongInt; isBlack: Boolean): Boolean;
var
  down, right, steps, step: LongInt;
begin
  if discs[row, col] <> empty then return false;
  for down := -1 to 1 do
    for right := -1 to 1 do begin
      steps := 1;
      while discs[row + steps * down, col + steps * right] = discOf[not isBlack] do Inc(steps);
      if (steps > 1) and (discs[row + steps * down, col + steps * right] = discOf[isBlack]) then
        for step := 0 to steps do discs[row + step * down, col + step * right] := discOf[isBlack];
    end;
  Play := discs[row, col] <> empty;
end;

function Othello(boardSize, oppRow, oppCol: LongInt; var moveRow, moveCol: LongInt;
                 privStorage: Ptr; storageSize: LongInt; newGame, playBlack: Boolean): Boolean;
var
  discs: BoardPtr;
  half, row, col: LongInt;
begin
  discs := BoardPtr(privStorage); { all zero on the first call, and kept between calls }
  half := boardSize div 2;
  if newGame then
    for row := half - 1 to half do
      for col := half - 1 to half do discs^[row, col] := discOf[row <> col];
  if (oppRow >= 0) and not Play(discs^, oppRow, oppCol, not playBlack) then return false;
  for row := 0 to boardSize - 1 do
    for col := 0 to boardSize - 1 do
      if Play(discs^, row, col, playBlack) then begin
        moveRow := row;
        moveCol := col;
        return true;
      end;
  moveRow := -1;
  moveCol := -1;
  Othello := true;
end;

end.
