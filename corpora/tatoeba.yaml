title: everyday sentences from Tatoeba
terms: CC BY 2.0 FR
citation: the contributors to tatoeba.org, as selected by www.manythings.org/anki
# {code} is any three-letter code that the site offers, such as spa or cmn.
languages: [eng, "{code}"]
splits: ["{code}-eng"]
# These files change over time, so they have no checksums.
address: https://www.manythings.org/anki/
file: "{split}.zip"
