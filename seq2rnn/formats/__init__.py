"""One module a file format. Each has `read(file, encoding, sides)`, which yields raw pairs."""
