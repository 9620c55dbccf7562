"""The one training loop. Each model hands it a `Task`."""
