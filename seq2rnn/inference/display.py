"""How a notebook shows a result. Styles are inline, because a notebook may drop a style sheet."""

from jinja2 import Template

from seq2rnn.inference.pieces import attention_map
from seq2rnn.inference.results import Translation

# The two classes keep a notebook from reading the text between dollar signs as a formula.
_RESULT = """
{% set label = "padding: 0 4px; font-weight: normal; white-space: pre" %}
<div class="tex2jax_ignore mathjax_ignore">
<p dir="auto" style="white-space: pre-wrap"><b>{{ result.text }}</b></p>
<p>
  Confidence: {{ "%.2f" % result.confidence }}.
  {% if result.warnings %}Warnings: {{ result.warnings | join(", ") }}.{% endif %}
  {% if result.missing %}Missing: <bdi>{{ result.missing | join(", ") }}</bdi>.{% endif %}
  {% if result.sentence_attention and not map %}The attention map is too large to draw.{% endif %}
</p>
{% if map %}
<table aria-label="Attention: a row for each piece written, a column for each piece read"
    style="border-collapse: collapse; table-layout: auto; margin-left: 0">
  <tr style="background: none"><th></th>
  {% for piece in map.columns %}
    <th scope="col" style="{{ label }}; vertical-align: bottom">
      {{- "" }}<bdi style="writing-mode: vertical-rl">{{ piece }}</bdi></th>
  {% endfor %}
  </tr>
  {% for piece, weights in map.rows %}
  <tr style="background: none"><th scope="row" style="{{ label }}"><bdi>{{ piece }}</bdi></th>
    {% for weight in weights %}
    <td title="{{ "%.0f%%" % (100 * weight) }}"
      style="padding: 10px; background: rgba(40, 110, 210, {{ "%.2f" % weight }})"></td>
    {% endfor %}
  </tr>
  {% endfor %}
</table>
{% endif %}
</div>
"""


def as_html(result: Translation) -> str:
    template = Template(_RESULT, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return template.render(result=result, map=attention_map(result))
