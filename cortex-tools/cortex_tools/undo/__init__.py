"""Taking back what a run did to a person's tasks, profile and facts."""
