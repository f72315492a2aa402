"""The commands that a shell script runs, found by reading it. What it misreads counts as one."""

import re

_KEYWORDS = r"if|then|elif|else|fi|while|until|do|done|esac|exec|command|!|\w+=\S*"
_BEFORE_COMMAND = re.compile(rf"\s*(?:(?:{_KEYWORDS})(?:\s+|$))*(\S*)")
_HARMLESS = re.compile(
    r"\[\[?|:|break|case|cat|cd|continue|cut|echo|exit|export|expr|false|for|grep|head|local|"
    r"printf|read|return|set|shift|sleep|tail|test|tr|true|unset|wc"
)
_ARITHMETIC = re.compile(r"\$\(\([^()]*\)\)|\$\{[^{}`(]*\}")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_CASE_PATTERN = re.compile(r"(?:(?<=\sin\s)|(?<=;;))\s*+[^();\n]*\)")
_FUNCTION = re.compile(r"\b(\w+)\s*\(\)")


def outside_commands(text: str) -> set[str]:
    """The first words of those that may run other code. `$` stands for any that is computed."""
    text = _QUOTED.sub(_unquoted, _ARITHMETIC.sub("$x", text.replace("\\\n", " ")))
    parts = re.split(r"[;&|()`{}\n]", _CASE_PATTERN.sub(";", text))
    words = {found[1] for part in parts if (found := _BEFORE_COMMAND.match(part))}
    words -= {"", *_FUNCTION.findall(text)}
    outside = (word for word in words if not _HARMLESS.fullmatch(word))
    return {"$" if re.fullmatch(r"eval|\$[\w@*]+", word) else word for word in outside}


def _unquoted(quoted: re.Match[str]) -> str:
    """As one word, unless it runs a command itself."""
    text = quoted[0][1:-1]
    return text if re.search(r"\$\(|`", text) else re.sub(r"[\s;&|(){}]", "-", text)
