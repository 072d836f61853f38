"""Game review: the engine's verdict on each move of a record, as text, JSON, SGF or a page."""
