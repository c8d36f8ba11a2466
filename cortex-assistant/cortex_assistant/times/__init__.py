"""Reading the words for a time, once a model has picked them out of a message."""
