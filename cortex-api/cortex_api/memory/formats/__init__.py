"""The file formats that memories are imported from and exported to."""
