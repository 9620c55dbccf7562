"""Blind comparisons and independent measures of the stories that `story` writes."""
