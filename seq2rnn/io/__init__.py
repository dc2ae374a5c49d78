"""From paths, URLs and archives to lines, and writes that cannot be left half done."""
