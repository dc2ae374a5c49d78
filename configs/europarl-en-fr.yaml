# English to French in two hours, from the debates of the European Parliament (Koehn 2005).
# The address is that of all of Europarl, two million pairs. For your own copy, give data.train=PATH.
# Dev and test are news, and are for research use.
output: runs/europarl-en-fr
data:
  source_language: en
  target_language: fr
  train: https://object.pouta.csc.fi/OPUS-Europarl/v8/moses/en-fr.txt.zip
  dev: newstest:newstest2013
  test: newstest:newstest2014
training:
  max_minutes: 120
  selected_share: 0.7  # The pairs that teach the least are left out, even if there is time for them.
