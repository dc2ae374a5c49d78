"""The run and model folders: what they hold, and their format version."""
