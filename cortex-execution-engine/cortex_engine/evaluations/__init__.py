"""Sets of cases, running them as trials, and replaying past runs."""
