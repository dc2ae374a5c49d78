"""The one grammar of placeholders. The pipeline copies them, and catalogues are checked by it.

`PLACEHOLDER` goes into `patterns`, so it and its parts follow the rules that are stated there.
"""

import re

from seq2rnn.text.coded import VALUE
from seq2rnn.text.lazy import lazy

BRACES = r"\{[^{}]*\}"
_NESTED_BRACES = rf"\{{(?:[^{{}}]|{BRACES})*\}}"
_ARGUMENT = r"\d{1,2}\$|\([^()]+\)"
"""The position or the name after a percent sign, as in %1$s and %(name)s."""
_WIDTH = r"\d{1,3}|\*(?:\d{1,2}\$)?"
_FORMAT = rf"[-+#0']{{0,3}}(?:{_WIDTH})?(?:\.(?:{_WIDTH}))?"
_CONVERSION = r"(?:(?:hh?|ll?|[zjtL]|I64)[diouxXefg]|[A-Za-z@])"

_FORMS = [
    r"%\d{1,2}![\w.*#-]{1,8}!|%[A-Z_]{2,40}%|%[A-Za-z_]\w{1,40}%\B",
    # This takes %name and %site whole, but leaves the word in %sSave%s to the model.
    r"%(?:[sd][a-z]{3}|[A-Za-ce-rt-z][A-Za-z]{2})\w{0,40}",
    rf"%(?:{_ARGUMENT}|\[\d{{1,2}}\]|<\w{{1,60}}>)?{_FORMAT}{_CONVERSION}|%<\w+>|%L?\d{{1,3}}|%%",
    rf"\{{\{{\{{[^{{}}]+\}}\}}\}}|[$#%]?(?:{_NESTED_BRACES}|{VALUE})",
    r"\$\w{0,40}\((?:[^()]|\([^()]*\))+\)|\$[A-Za-z_][\w/]*\$?|__(?:[a-z]\w{0,60}|[A-Z_]{1,60})__",
    # A link whose text looks like [NAME] takes its address along.
    r"\[(?:[A-Z][A-Z\d]+|[A-Za-z\d]+_\w+)\](?:[(\[][^()\[\] ]*[)\]])?|\[\[[^\[\]]+\]\]",
]
PLACEHOLDER = f"(?:{'|'.join(_FORMS)})"
"""The forms that hold spaces or brackets, or that a word may touch. Others need no pattern."""
CERTAIN = lazy(re.compile, rf"{BRACES}|[{{}}]|%(?:{_ARGUMENT})?[sd@]")
"""What most libraries read as syntax, and no language writes as text."""

UNNUMBERED = lazy(re.compile, rf"%{_FORMAT}{_CONVERSION}(?:[^A-Za-wyz]|$)|\{{(?:[:!][^{{}}]*)?\}}")
_NAMES_ITS_ARGUMENT = lazy(re.compile, rf"%(?:{_ARGUMENT}|L?\d+$)|\{{[^:!}}]|[${{}}]$|\$")
_C_DIRECTIVE = rf"%(?:{_ARGUMENT})?[-+ #0']*+{_FORMAT}(?:<\w+>|[hlLqjzt]*+.?)"
_DIRECTIVES = {
    **dict.fromkeys(("python-brace", "perl-brace", "csharp", "c++", "rust"), f"{BRACES}|[{{}}]"),
    **dict.fromkeys(("qt", "qt-plural", "kde", "kde-kuit", "ycp", "smalltalk"), r"%L?(?:\d+|n)"),
    **dict.fromkeys(("lisp", "scheme", "elisp"), r"[~%][\d,:@]*+.?"),
    "java": r"\{\d+|[{}]",
    "sh": r"\$\{?\w*",
}


def has_unnumbered(text: str) -> bool:
    """Whether the text holds a placeholder that is filled by its position, such as %s or {}."""
    return bool(UNNUMBERED.search(text))


def directives(text: str, language: str) -> list[str]:
    """All that a programming language reads in a format string. Most write theirs much as C does.

    Args:
        language: its name in gettext's flags, such as `python-brace`.
    """
    return re.findall(_DIRECTIVES.get(language, _C_DIRECTIVE), text)


def may_move(directive: str) -> bool:
    return bool(_NAMES_ITS_ARGUMENT.match(directive))
