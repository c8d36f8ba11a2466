"""Reading files as people, Windows and spreadsheets save them."""
