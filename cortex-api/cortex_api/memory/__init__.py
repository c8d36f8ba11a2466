"""Routes for pools and what is in them."""
