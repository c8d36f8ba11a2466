"""Running a graph, for as far as it can go without waiting."""
