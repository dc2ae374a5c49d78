"""Serves translators over HTTP, with LibreTranslate's API and a page for people."""
