"""The graph format, its rules, and the order of work that follows from them."""
