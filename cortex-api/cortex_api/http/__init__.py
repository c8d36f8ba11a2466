"""What all routes have in common: input guards, error answers and the front end's files."""
