# One model for Cherokee to English and English to Cherokee, which also learns from Cherokee text that
# has no translation. ChrEn (Zhang, Frey and Bansal 2020) is for research use.
output: runs/chren
data:
  source_language: chr
  target_language: en
  train: chren:train
  dev: chren:dev
  test: chren:test
  monolingual: {source: "chren:chr"}
  both_directions: true
training:
  max_steps: 16000
  max_minutes: 82  # A slow machine stops here, and has its scores within 90 minutes.
