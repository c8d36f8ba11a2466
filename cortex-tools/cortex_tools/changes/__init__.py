"""The record of what tools did to a person's tasks, profile and facts."""
