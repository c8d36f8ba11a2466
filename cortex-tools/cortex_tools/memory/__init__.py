"""The pool in which a person's assistant remembers."""
