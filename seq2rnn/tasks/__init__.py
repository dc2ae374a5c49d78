"""For each task: its examples, its model, its loss and its metric."""
