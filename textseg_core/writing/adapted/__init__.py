"""Plan, draft and edit on a pretrained decoder, through a LoRA adapter and a critic."""
