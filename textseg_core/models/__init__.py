"""What is on disk: checkpoints, their cards, and the pretrained bases that they need."""
