"""From ids to ids: one search, over any engine that can encode a source and take a step."""
