"""Tools, the accounts that they use, and the assistant that plans with them."""
