"""A pool's documents: their versions, what cites them, and the claims that contradict them."""
