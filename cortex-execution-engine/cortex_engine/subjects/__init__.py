"""Finding, handing over and erasing all that is kept about one subject."""
