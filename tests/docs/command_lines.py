"""Finds the goldgate commands in shell text, and holds them against the real command tree."""

import re

import click

from goldgate.cli.commands import goldgate

_QUOTED = r"""'[^']*'|"[^"]*\""""
_CALL = r"(?m)(?:^|[|;&(]|/bin/) *(?:\w+=\S* +)*goldgate +([^|;&()>#\n]*)"


def calls_in(text):
    """The words after `goldgate` in each call. Quoted values become one plain word."""
    text = re.sub(r"(?m)(^| )# .*", "", text.replace("\\\n", " "))
    text = re.sub(r"\$\((goldgate [^)]*)\)|\"(?=\$\()|(?<=\))\"", r";\1;", text)
    return [call.split() for call in re.findall(_CALL, re.sub(_QUOTED, "VALUE", text))]


def subcommands(command):
    if not isinstance(command, click.Group):
        return {}
    context = click.Context(command)
    return {name: command.get_command(context, name) for name in command.list_commands(context)}


def resolve(words):
    """The names that lead to a command, that command, and the words left over."""
    names, command = (), goldgate
    while words and words[0] in (below := subcommands(command)):
        names, command, words = (*names, words[0]), below[words[0]], words[1:]
    return names, command, words


def unknown_words(words):
    _, command, rest = resolve(words)
    flags = {"--help", *(flag for option in command.params for flag in option.opts + option.secondary_opts)}
    unknown = [flag for word in rest if re.match(r"\[?--?[a-z]", word) if (flag := _flag(word)) not in flags]
    if subcommands(command) and rest and re.fullmatch("[a-z][a-z-]*", rest[0]):
        unknown.append(rest[0])
    return unknown


def _flag(word):
    return word.strip("[]").partition("=")[0]


def all_commands(command=goldgate, names=()):
    for name, below in subcommands(command).items():
        yield (*names, name)
        yield from all_commands(below, (*names, name))
