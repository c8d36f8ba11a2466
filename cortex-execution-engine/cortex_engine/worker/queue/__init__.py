"""Taking runs from DBOS's queue, and the loops beside that."""
