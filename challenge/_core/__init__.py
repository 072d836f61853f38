"""What all games share. Private: any of it may change in any release."""
