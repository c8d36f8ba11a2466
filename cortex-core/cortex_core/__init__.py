"""What every other package stands on: settings, database, errors and the model gateway."""
