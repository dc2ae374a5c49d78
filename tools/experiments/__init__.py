"""The small models that `why_gates.py` trains, on generated strings of symbols."""
