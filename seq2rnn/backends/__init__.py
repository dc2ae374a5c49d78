"""Search, sampling and scoring over ids. A backend never sees text."""
