"""Game records: SGF for every game, and transcripts, OBF and GGF for Othello."""
