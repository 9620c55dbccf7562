"""A module for each file format. Each reader returns a `Layout`."""
