"""What trains a segmenter. Start with `objective`."""
