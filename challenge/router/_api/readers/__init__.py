"""One file for each format of address list. `listing.py` tells them apart and joins them."""
