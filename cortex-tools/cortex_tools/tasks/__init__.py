"""A person's tasks and projects."""
