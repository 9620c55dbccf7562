"""What trains a recurrent writer. Start with `objective`."""
