"""Network blocks, shared by both jobs."""
