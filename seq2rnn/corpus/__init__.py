"""From a config's `data` section to clean splits, ids and batches."""
