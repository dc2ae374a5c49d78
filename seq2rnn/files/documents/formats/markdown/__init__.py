"""CommonMark, its common dialects and MDX. markdown-it reads it, and only its text is replaced."""
