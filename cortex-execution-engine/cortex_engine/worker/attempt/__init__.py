"""What a worker holds while it works on one run."""
