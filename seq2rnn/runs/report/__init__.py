"""Pages that show a run and its model. Each is one file, with no script and no link."""
