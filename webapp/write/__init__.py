"""The write page."""
