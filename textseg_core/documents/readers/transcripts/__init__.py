"""Readers of speech: captions, Whisper's JSON, and transcripts in plain text."""
