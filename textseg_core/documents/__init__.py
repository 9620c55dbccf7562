"""Bytes to `Document`: text, blocks and sentences with exact offsets."""
