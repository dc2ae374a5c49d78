"""Patterns for markup, and for the slots that a model sees in place of spans.

They mean the same to Python's `re` with the flag ASCII and to RE2, which applies them inside an
export. So they use no look-around, and they spell out their characters. A repetition either is
bounded or stops at the character that starts its pattern, so that a search takes linear time.
"""

from typing import Literal, get_args

from seq2rnn.text.coded import NOTE
from seq2rnn.text.placeholders import PLACEHOLDER

Kind = Literal["emails", "urls", "decimals", "numbers"]
"""The kinds of literal. A corpus may rewrite the last two, and then the model translates them."""
KINDS: tuple[Kind, ...] = get_args(Kind)

SLOTS = "\x01\x02\x03\x04\x05\x06\x07\x08"
"""What the model sees in place of a span. Every tokenizer has a byte piece for each."""
FINAL_MARKS = '[.!?。！？।؟"“”»]{0,4}$'
"""What stays behind a span that is appended to a translation."""
AFTER_THE_END = f'([.!?。！？।؟]["“”»]?)(?: ?[{SLOTS}])+[.!?。]?$'
"""A sentence's final marks, and slots for which the model found no place before them."""
NEIGHBOURS = f"([{SLOTS}])([{SLOTS}])"
"""Two slots that a space must separate, or 5 and 10 would read as 510."""

LETTERS = "A-Za-zµÀ-ÖØ-öø-\u052f\u1e00-\u1eff"
"""For a character class: Latin, Greek and Cyrillic. A letter of any other script ends a code."""
URL = (
    r"(?:[A-Za-z]{2,8}://|\b[Ww]{3}\.|\b[\w.-]{3,99}\.[a-z]{2,6}/)"
    rf"[{LETTERS}!#-'*-;=?@_~]*[{LETTERS}\d#%&+/=_~-]"
)

TAG = r"""</?[A-Za-z0-9][\w:.-]{0,60}(?:\s(?:[^<>"']|"[^<"]*"|'[^<']*')*)?/?>"""
FOOTNOTE = "<sup>[^< ]{1,12}</sup>|<sub>[^< ]{1,12}</sub>|" + NOTE
_CODE_ELEMENT = "|".join(f"<{name}>[^<]+</{name}>" for name in ("code", "kbd", "samp", "var"))
TAGS = "|".join([FOOTNOTE, _CODE_ELEMENT, TAG, "<!--[^<>]*-->|<[%?][^<>]+[%?]>"])
ENTITY = r"&(?:[A-Za-z]\w{1,30}|#\d{1,7}|#[Xx]\w{1,6});"
# Some languages write a letter as a backtick, which then has a word after it.
QUOTED_CODE = r"\B`[^`' ]+'\B|(?::[a-z:-]{1,30}:)?(?:`{2,3}[^`]+`{2,3}|`[^`]*[^` ]`(?:__?\b|\B))"
"""Text in backticks, with the role or the link's sign of reStructuredText, or in GNU's `quotes'."""
MARKUP = "|".join([TAGS, ENTITY, QUOTED_CODE])
BBCODE = r"\[(?:(?:[bius]|url|quote|code|img)|/\w{1,30}|\w{1,30}(?: [\w-]{1,30})?=[^\[\]]+)\]"
"""A tag in square brackets, of which WordPress's shortcodes are a kind."""
CODE = "|".join([MARKUP, BBCODE, PLACEHOLDER, r"\B:[A-Za-z_]{2,40}\b"])
