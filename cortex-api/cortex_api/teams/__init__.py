"""Routes for working together: orgs, shares, and the socket of an open canvas."""
