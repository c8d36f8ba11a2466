"""What people do to memories: editing, erasing, settling conflicts and undoing runs."""
