"""One loop for any task: updates, schedule, validation and checkpoints."""
