"""`analyse` for any game: lines of play from the engine's own search, with calibrated values."""
