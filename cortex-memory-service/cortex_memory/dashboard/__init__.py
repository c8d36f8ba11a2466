"""What the dashboard shows. Nothing here writes."""
