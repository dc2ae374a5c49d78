"""Recurrent translation models, trained on your own parallel text."""
