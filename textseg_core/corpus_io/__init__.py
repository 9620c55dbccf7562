"""Corpora on disk, and preparing one from a source. Each job brings its own formats."""
