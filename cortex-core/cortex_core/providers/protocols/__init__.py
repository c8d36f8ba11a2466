"""The wire protocols that several kinds of provider share."""
