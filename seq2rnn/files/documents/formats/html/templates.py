"""The syntax that a server or a site's generator replaces before a reader sees the page.

The patterns are written for the flags VERBOSE and DOTALL. A search for a closing sign stops at the
next opening one, so that it takes linear time.
"""

import re
from collections.abc import Collection

from seq2rnn.files.documents.units import Code, Part, skip

_MAX_BRACE_DEPTH = 8


def _balanced_braces(depth: int) -> str:
    inner = f"|{_balanced_braces(depth - 1)}" if depth > 1 else ""
    return rf"\{{(?:[^{{}}]++{inner})*+\}}"


BRACES = _balanced_braces(_MAX_BRACE_DEPTH)
TEMPLATE = rf"""(?!\{{.</)(?:
    \{{%(?:(?!\{{%).)*?%\}} | \{{\#(?:(?!\{{\#).)*?\#\}} | (?=\{{\{{){BRACES}
    | <%(?:(?!<%).)*?%> | <\?(?:php|=).*?(?:\?>|\Z) | <\?\s(?:(?!<\?).)*?\?> )"""
"""A variable, a statement or a comment of Jinja, Liquid, Go, Handlebars, ERB, PHP and the like."""
CODE_BLOCK = r"""(?:\{%|\{\{[<%]|\[)-?[ ]*+
    (?P<block> highlight|code|codeblock|sourcecode|comment|javascript|katex|math|mermaid|schema
        |style|stylesheet ) \b(?![\w-]|\][(\[:])
    (?: (?![%<\[]-?[ ]*+(?P=block)\b) . )*?
    (?:\{%-?[ ]*+end|\{\{[<%][ ]*+/[ ]*+|\[/) (?P=block) [ %>-]*+ (?:\}++|\])"""
"""Two statements or shortcodes, and between them what is not prose."""
SHORTCODE = r"""(?<![\w\[])\[[a-z][\w-]*+(?:(?:[ ][\w-]++)*+=[^\[\]]*+|[ ]?/)?\]
    | \[/[a-z][\w-]*+\]"""
"""WordPress's, such as [gallery size="large"]."""
CONTROL_FLOW = r"""(?:\}\s*+)?\B@
    (?:if|else[ ]if|else|for|empty|switch|case|default|defer|placeholder|loading|error)
    \s*+(?:\([^{}@]*\)\s*+)?\{"""
"""Angular's, such as @if (ready) {."""
UNSURE_BLOCK = r"""\{%-?[ ]*+block[ ]\w++[ ]*+-?%\} (?:\{\{[^{}]*+\}\}|\s)*+
    [a-z] (?:(?!\{%-?[ ]*+(?:end)?block|<[a-z/]).)*+ \{%-?[ ]*+endblock[^{}]*+\}"""
"""A block that has no tag and starts in lower case. It may fill a `class` or a script."""
FORMULA = r"""\$\$ (?:(?!</)[^$\\]|\\.)++ \$\$
    | \\\( (?:(?!</)[^\\]|\\[^()])++ \\\) | \\\[ (?:(?!</)[^\\]|\\[^\[\]])++ \\\]
    | \\begin\{(?P<formula>(?:align|alignat|eqnarray|equation|gather|multline)\*?)\}
      (?:(?!\\begin\{(?P=formula)).)*? \\end\{(?P=formula)\}"""
"""LaTeX, as MathJax finds it. It holds no end tag."""
_FRONT_MATTER = re.compile(
    r"(?:---[ \t]*+[\r\n]++(?=[^\s])(?:.*?[\r\n])??(?:---|\.\.\.)"
    r"|\+\+\+[ \t]*+[\r\n].*?[\r\n]\+\+\+)"
    r"[ \t]*+(?![^\r\n])|",
    re.DOTALL,
)
_PAGE_TITLE = re.compile(r"(?<![^\r\n])((?:title|description) ?[:=][^\r\n]++)")

_COMMENT = re.compile(r"<!--|\{#|\{\{!|\{\{-? ?/\*|<%#|\{\s*+/\*")
_STATEMENT = re.compile(r"\{\{[-~]?\s*+(?:[#/^>]|(?:if|else|end|range|with|define|block)[\s}~-])")
_VALUE = re.compile(r"\{(?!%)|<\?(?:=|php\s++echo\b)|<%[=-]|[$\\]")
_SHORTCODE_NAME = re.compile(r"(?:\[|\{\{[<%]\s*+)(?P<end>/?)\s*+(?P<name>[\w-]++)")


def front_matter(text: str) -> str:
    """The settings with which a page starts for a site's generator, if it has any."""
    return next(_FRONT_MATTER.finditer(text))[0]


def read_front_matter(text: str) -> list[Part]:
    """A title is often prose, but a site may also use it as a name."""
    return [skip(part) if n % 2 else part for n, part in enumerate(_PAGE_TITLE.split(text))]


def paired_shortcodes(text: str) -> set[str]:
    return {match["name"] for match in _SHORTCODE_NAME.finditer(text) if match["end"]}


def as_code(raw: str, paired: Collection[str] = ()) -> Code:
    """The code for any syntax but a tag. `paired` names the shortcodes that have an end."""
    if _COMMENT.match(raw):
        return Code("mark", [raw])
    if shortcode := _SHORTCODE_NAME.match(raw):
        name = shortcode["name"]
        if name in paired:
            return Code("close" if shortcode["end"] else "open", [raw], f"shortcode-{name}")
        return Code("value", [skip(raw) if raw == f"[{name}]" else raw])  # It may be [sic].
    if _VALUE.match(raw) and not _STATEMENT.match(raw):
        return Code("value", [raw], "x")
    return Code("break", [raw])
