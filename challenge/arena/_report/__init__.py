"""Results as an HTML page with replays, as game records, or as CSV."""
