"""What the user wrote (`schema`), and what a run resolves it to (`resolved`)."""
