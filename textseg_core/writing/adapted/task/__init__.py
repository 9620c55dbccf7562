"""What trains the adapted writer: `objective` the adapter, and `rater` the critic's rater."""
