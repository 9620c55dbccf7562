"""Segmentation corpora: their labels, and the formats that they are published in."""
