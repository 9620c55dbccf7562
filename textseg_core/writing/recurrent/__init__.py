"""The papers' own recurrent networks, trained from nothing."""
