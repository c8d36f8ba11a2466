"""Other programs' APIs, as thin translations."""
