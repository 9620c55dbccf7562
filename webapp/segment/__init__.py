"""The segment page."""
