"""The translator, the labellers and the generator: from text to text, over a backend."""
