"""From clean pairs to a tokenizer, to ids and to batches."""
