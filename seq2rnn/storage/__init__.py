"""The run and model folders: what they hold, their format version, and writes that cannot tear."""
