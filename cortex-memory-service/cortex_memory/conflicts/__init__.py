"""The conflict check: a queue of similar pairs, two judges, and what their verdicts do."""
