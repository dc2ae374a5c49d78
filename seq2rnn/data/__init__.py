"""From bytes to lines, records, clean pairs, ids and batches. Nothing here needs TensorFlow."""
