"""HTML pages, fragments and templates.

Parsers repair and rewrite what they read. So a pattern finds the tags, by the rules of the HTML
standard's tokenizer, and all that is not text stays as it was written.
"""
