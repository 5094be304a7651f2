"""Credentials: by an issuer's format, or by the name that a value is given."""

import re
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase, digits, punctuation

from goldgate.verify.parsing.sources import SourceFile
from goldgate.verify.rules.hits import Hit, matches

_BODY = "[A-Za-z0-9_-]"
_ALNUM = "[A-Za-z0-9]"
_ISSUED = {
    # A token starts a word, or follows an escape such as \n.
    re.compile(rf"{prefix}(?:(?<![A-Za-z0-9]{prefix})|(?<=\\[nrt]{prefix})){rest}"): name
    for name, prefix, rest in (
        ("an Anthropic key", "sk-ant-", f"{_BODY}{{20,}}+"),
        (
            "an OpenAI-style key",
            "sk-",
            f"(?:(?:proj|svcacct|admin|or-v1|lf|live)-{_BODY}{{20,}}+|{_ALNUM}{{20,}}+)",
        ),
        ("a Google API key", "AIza", f"{_BODY}{{30,}}+"),
        ("a Google OAuth secret", "GOCSPX-", f"{_BODY}{{20,}}+"),
        ("a Google access token", r"ya29\.", f"{_BODY}{{30,}}+"),
        ("an AWS access key", "AKIA", f"[A-Z0-9]{{16}}(?!{_ALNUM})"),
        ("an AWS access key", "ASIA", rf"(?=[A-Z]{{0,15}}\d)[A-Z0-9]{{16}}(?!{_ALNUM})"),
        ("an Azure storage key", "AccountKey=", "(?P<value>[A-Za-z0-9+/]{40,}+=*)"),
        ("a GitHub token", "gh", f"[pousr]_{_ALNUM}{{30,}}+"),
        ("a GitHub token", "github_pat_", r"\w{30,}+"),
        ("a GitLab token", "gl", f"(?:pat|rt|dt|ptt)-{_BODY}{{20,}}+"),
        ("a Slack token", "xox", rf"[abeprs]-\d{_BODY}{{15,}}+"),
        ("a Slack token", "xapp-", rf"\d-{_BODY}{{20,}}+"),
        (
            "a Slack webhook",
            r"hooks\.slack\.com/",
            rf"\w{{1,12}}/T\w{{5,20}}/\w{{5,20}}/(?P<value>{_ALNUM}{{16,}}+)",
        ),
        ("a Discord webhook", "api/webhooks/", rf"\d{{15,22}}/(?P<value>{_BODY}{{50,}}+)"),
        ("a Stripe key", "sk_", f"(?:live|test)_{_ALNUM}{{16,}}+"),
        ("a Stripe key", "rk_live_", f"{_ALNUM}{{16,}}+"),
        ("a webhook signing secret", "whsec_", "[A-Za-z0-9+/]{24,}+"),
        ("a Hugging Face token", "hf_", f"{_ALNUM}{{30,}}+"),
        ("a Groq key", "gsk_", f"{_ALNUM}{{40,}}+"),
        ("an xAI key", "xai-", f"{_ALNUM}{{40,}}+"),
        ("a Perplexity key", "pplx-", f"{_ALNUM}{{40,}}+"),
        ("a Replicate token", "r8_", f"{_ALNUM}{{35,}}+"),
        ("a LangSmith key", "lsv2_", r"(?:pt|sk)_\w{32,}+"),
        ("an npm token", "npm_", f"{_ALNUM}{{34,}}+"),
        ("a PyPI token", "pypi-Ag", f"{_BODY}{{40,}}+"),
        ("a Docker token", "dckr_pat_", f"{_BODY}{{20,}}+"),
        ("a SendGrid key", r"SG\.", rf"{_BODY}{{16,32}}+\.{_BODY}{{30,}}+"),
        ("a Shopify token", "shp", "(?:at|ss|ca|pa)_[a-f0-9]{32,}+"),
        ("a DigitalOcean token", "dop_v1_", "[a-f0-9]{60,}+"),
        ("a Databricks token", "dapi", "[a-f0-9]{32,}+"),
        ("a Vault token", r"hvs\.", f"{_BODY}{{24,}}+"),
        ("an age key", "AGE-SECRET-KEY-1", "[A-Z0-9]{50,}+"),
    )
}
_TELEGRAM = re.compile(rf":AA(?<=\d{{8}}:AA){_BODY}{{32,}}+")
_JOINED = re.compile(rf"""["'] ?(?:\+ ?)?["']({_BODY}{{16,}}+)["']""")
_WEB_TOKEN = re.compile(rf"eyJ(?<!{_BODY}eyJ){_BODY}{{8,}}+\.eyJ{_BODY}{{8,}}+\.{_BODY}{{16,}}+")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:[^-]++|-(?!----))*+)")
_URL_PASSWORD = re.compile(r"""://([^\s:/@'"]{0,100}+):([^\s/@'"]{3,200}+)@([\w.\[$<{-]{1,200}+)""")
_AUTHORIZATION = [re.compile(rf"{scheme} ([\w.+/~-]{{20,}}+=*)") for scheme in ("bearer", "basic", "token")]
_ASSIGNED = [
    re.compile(
        rf"""{name}(?=[\w-]{{0,24}}+(?:["']?[\])]?[ \t]{{0,40}}+(?::[ \t]?[\w&]{{1,12}}+[ \t]?(?==)"""
        rf"""| string )?"""
        rf"""(?::=|=>|[:=>]|\|\||\?\?|or )|["'],|["'] value=|(?P<spaced> ))[ \t]{{0,40}}+"""
        rf"""(?:(?:\(?\n[ \t]{{0,40}}+)?[bru]?(?P<quote>["'`])(?P<quoted>[^\s"'`]{{6,4000}}+)(?P=quote)"""
        rf"""|(?(spaced)(?=[\w+/=-]{{16,500}}+\n))(?P<bare>[^\s"'`<,;&()]{{6,500}}+)(?![(\w])))"""
    )
    for name in ("pass", "pwd", "secret", "token", "key", "auth", "credential")
]
_LITERAL = r"""["']([^\s"']{6,200}+)["']"""
_WORD = r"""["']?([^\s"';]{6,200}+)"""
_USER = r"""\s{0,40}+[^,()\n]{1,80}+,\s{0,40}+"""
# Only its position marks such a value as a credential: an argument, a flag, the line below a name.
_POSITIONS = [
    re.compile(pattern)
    for pattern in (
        rf"jwt\.(?:sign|verify|encode|decode)\([^\n]{{1,200}}?, ?{_LITERAL}",
        rf"auth(?: ?= ?)?\({_USER}{_LITERAL}",
        rf"login\({_USER}{_LITERAL}",
        rf"""password(?:["']\])? ?[=!]==? ?{_LITERAL}""",
        rf"--password {_WORD}",
        rf"sshpass -p ?{_WORD}",
        rf"mysql\w{{0,8}} [^\n]{{0,200}}?(?<= )-p{_WORD}",
        rf"""curl [^\n]{{0,200}}?(?<= )(?:-u|--user) ["']?[\w.@-]{{1,80}}+:{_WORD}""",
        # A container's environment, where the name and the value are two keys.
        rf"""name: ["']?\w{{0,60}}(?:password|secret|token|api_?key)["']?\n +value: {_WORD}""",
    )
]
_NAME_CHARACTERS = f"{ascii_lowercase}{ascii_uppercase}{digits}_-"
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[.-]")
_PASSWORD_NAME = re.compile(r"(?:password|passwd|passphrase|pwd|(?:^|_)pass|secret|secret_key)$")
_CREDENTIAL_NAME = re.compile(
    r"(?:password|passwd|passphrase|pwd|(?:^|_)pass|secret|token|key|(?:^|_)auth|credential)s?"
    r"(?:_(?:value|base|b64|base64|hex|prod|production|live|staging|dev|v?\d+))?$"
)
_HARMLESS_NAME = re.compile(
    r"(?:^|_)(?:public|pub|publishable|cache|primary|foreign|sort|partition|idempotency|site|page"
    r"|next|csrf|gpg"
    r"|continuation|example|sample|dummy|fake|mock|hashed|websocket|ws)_|(?:pub|public|signing)key"
)
# These two read lower-case text, which is several times faster than ignoring case.
_STAND_IN = re.compile(
    r"example|your|placeholder|redacted|change_?-?(?:me|this|it)|replace|xxxxx|0000000000|\.\.\.|\*\*"
)
_MADE_UP = re.compile(
    r"fake|dummy|sample|mock|not.?(?:a.?)?(?:real|secret)|"
    + "|".join(rf"{word}(?<![a-z]{word})(?![a-z])" for word in ("test", "dev", "todo"))
)
_IS_REFERENCE = re.compile(
    r"[$%<{\[@!#*~.:^\\>=]|/[a-z]{2,}[/.]|arn:|ENC\[|sha\d+[-:]|pbkdf2|argon2|pk_|ssh-|0x\w{40}$"
    r"|[A-Za-z_]\w*+(?:[.:][A-Za-z_]+\d?)+$|[\d.]+$"
)
_HOLDS_REFERENCE = re.compile(r"\$[{(]|\{\w*\}|\{\{|%[s(]|://|\\[wdsux]|\[\w-\w")
_HEXADECIMAL = re.compile(r"[0-9a-fA-F-]+")
_CONSTANT_NAME = re.compile(r"[A-Z\d]+(?:_[A-Z\d]+)+")
_PHRASE = re.compile(r"[a-z]{11,}|[a-z]+(?:-[a-z]+){3,}")
_LETTER = re.compile("[A-Za-z]")
_DIGIT_OR_SYMBOL = re.compile(r"[\d!@#$%^&*]")
_KINDS = str.maketrans(
    ascii_lowercase + ascii_uppercase + digits, "a" * 26 + "A" * 26 + "9" * 10, punctuation
)
_WORDS = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}(?![a-z])")
_COMMON_PASSWORD = re.compile(
    r"(?i)(?:my|the|some|a)?[_-]?(?:pass(?:word|wd)?|pwd|secret|admin|root|user|foo|bar)\d?$"
)
_LOCAL_HOST = re.compile(
    r"localhost|127\.|0\.0\.0\.0|\[|host(?:name)?$|(?:.*\.)?example\.|.*\.(?:test|invalid)$"
)

_SAMPLE = 0.4
"""Shaped like a credential, but standing where made-up ones are the rule: tests and documentation."""


def find_secrets(source: SourceFile) -> Iterator[Hit]:
    """A hit's identity is the secret itself, which is what gets masked."""
    best: dict[int, Hit] = {}
    finders = (
        _issued,
        _private_keys,
        _in_urls,
        *(() if source.is_generated else (_assigned, _in_headers, _joined, _by_position)),
    )
    for finder in finders:
        for hit in finder(source):
            if hit.offset not in best or best[hit.offset].probability < hit.probability:
                best[hit.offset] = hit
    yield from best.values()


def _shows_samples(source: SourceFile) -> bool:
    name = source.path.lower()
    is_notes = name.endswith(".txt") and "doc" not in name  # people do paste keys into notes.txt
    is_template = bool(re.search(r"[._-](?:example|sample|template|dist)\b", name))
    return source.is_test or is_template or (source.is_document and not is_notes)


def _issued(source: SourceFile) -> Iterator[Hit]:
    samples = _shows_samples(source)
    for found in matches(_ISSUED, source.text):
        group = "value" if found.re.groups else 0
        value = found[group]
        if not (_STAND_IN.search(value.lower()) or (samples and _is_made_up(value))):
            yield Hit(found.start(group), 0.98, _ISSUED[found.re], value)
    for found in _TELEGRAM.finditer(source.text):
        yield Hit(found.start(), _SAMPLE if samples else 0.9, "a Telegram bot token", found[0])
    for found in _WEB_TOKEN.finditer(source.text):
        yield Hit(found.start(), _SAMPLE if samples else 0.8, "a signed web token", found[0])


def _is_made_up(token: str) -> bool:
    return bool(_MADE_UP.search(token.removeprefix("sk_test_").lower())) or len(set(token[-16:])) < 3


def _private_keys(source: SourceFile) -> Iterator[Hit]:
    for found in _PRIVATE_KEY.finditer(source.text):
        body = found[1][:20_000]
        first = re.search(r"[A-Za-z0-9+/]{16,}", body[:300])
        # Code that only names the header, to recognise a key, is followed by no base64.
        if (
            first
            and not _STAND_IN.search(first[0].lower())
            and (_is_random(first[0]) or first[0].startswith(("MII", "b3Bl")))
        ):
            yield Hit(
                found.start(), 0.98, "a private key", "\n".join(re.findall(r"[A-Za-z0-9+/=]{6,}", body))
            )


def _in_urls(source: SourceFile) -> Iterator[Hit]:
    samples = _shows_samples(source)
    for found in _URL_PASSWORD.finditer(source.text):
        user, password, host = found.groups()
        if password == user or _is_stand_in(password) or _COMMON_PASSWORD.match(password):
            continue
        local = _LOCAL_HOST.match(host) or "." not in host
        if samples or source.is_generated:
            real = not local and _is_strong(password) and len(password) >= 10
        else:
            real = _is_strong(password) or (
                not local and len(password) >= 6 and "pass" not in password.lower()
            )
        yield Hit(found.start(2), 0.85 if real else _SAMPLE, "a password in a URL", password)


def _in_headers(source: SourceFile) -> Iterator[Hit]:
    for found in matches(_AUTHORIZATION, source.lowered):
        value = source.text[found.start(1) : found.end(1)]
        if _is_random(value) and not _is_stand_in(value):
            probability = _SAMPLE if _shows_samples(source) else 0.8
            yield Hit(found.start(1), probability, "a credential in an authorization header", value)


def _joined(source: SourceFile) -> Iterator[Hit]:
    """An issued key written as two literals."""
    if not source.is_product_code:
        return
    for found in _JOINED.finditer(source.text):
        whole = source.text[max(0, found.start() - 40) : found.start()] + found[1]
        if not _is_stand_in(found[1]):
            names = (name for pattern, name in _ISSUED.items() if pattern.search(whole))
            yield from (Hit(found.start(1), 0.9, name, found[1]) for name in names)


def _by_position(source: SourceFile) -> Iterator[Hit]:
    for found in matches(_POSITIONS, source.lowered):
        offset, value = found.start(1), source.text[found.start(1) : found.end(1)]
        if _is_strong(value) and _is_password(value) and not _is_stand_in(value):
            probability = _SAMPLE if _shows_samples(source) else 0.7
            yield Hit(offset, probability, "a password or signing key written in the file", value)


def _assigned(source: SourceFile) -> Iterator[Hit]:
    samples = _shows_samples(source)
    for found in matches(_ASSIGNED, source.lowered):
        start, end = found.span("quoted" if found["quoted"] else "bare")
        if found["bare"] and source.is_code and source.code[start] not in "~ ":
            continue  # a variable, not a literal
        value = source.text[start:end]
        if "${" in value:
            continue
        must_be_random = found["spaced"] or found[0] in ("key", "token", "auth")
        is_random = _is_random(value)
        if must_be_random and not is_random:
            continue
        name = _name_at(source.text, found.start())
        if not _CREDENTIAL_NAME.search(name) or _HARMLESS_NAME.search(name) or _is_stand_in(value):
            continue
        if is_random and (name not in ("key", "keys") or _is_key_material(value)):
            yield Hit(
                start, _SAMPLE if samples else 0.85, "a random-looking value named as a credential", value
            )
        elif _PASSWORD_NAME.search(name) and _is_password(value):
            yield Hit(start, _SAMPLE if samples else 0.7, "a password written in the file", value)


def _name_at(text: str, offset: int) -> str:
    """The name around `offset`, in snake case."""
    before, after = text[max(0, offset - 60) : offset], text[offset : offset + 40]
    head = before[len(before.rstrip(f"{_NAME_CHARACTERS}.")) :]
    tail = after.removesuffix(after.lstrip(_NAME_CHARACTERS))
    return _WORD_BREAK.sub("_", head + tail).lower()


def _is_stand_in(value: str) -> bool:
    lowered, head = value.lower(), value[:500]
    return bool(
        _STAND_IN.search(lowered)
        or _MADE_UP.search(lowered)
        or _IS_REFERENCE.match(head)
        or _HOLDS_REFERENCE.search(head)
    )


def _is_random(value: str) -> bool:
    value = value[:200]
    if len(value) < 16 or len(set(value)) < 8 or not value.isascii() or value.isdigit():
        return False
    if _HEXADECIMAL.fullmatch(value):
        return True
    kinds = value.translate(_KINDS)
    switches = sum(map(kinds.count, ("9a", "a9", "9A", "A9", "aA", "Aa")))
    if switches < len(value) / 5:
        return False
    in_words = sum(len(found) for found in _WORDS.findall(value) if re.search("(?i)[aeiou]", found))
    return in_words < len(value) * (0.75 if "9" in kinds else 0.55)


def _is_key_material(value: str) -> bool:
    """A bare `key` usually looks something up, and is then a hash or a UUID."""
    return len(value) >= 24 and not _HEXADECIMAL.fullmatch(value)


def _is_strong(password: str) -> bool:
    return len(password) >= 7 and bool(_LETTER.search(password) and _DIGIT_OR_SYMBOL.search(password))


def _is_password(value: str) -> bool:
    """As opposed to a label, a field's name or another setting's name."""
    if _COMMON_PASSWORD.match(value) or not value.isascii() or _CONSTANT_NAME.fullmatch(value):
        return False
    return _is_strong(value) or bool(_PHRASE.fullmatch(value) and "pass" not in value)
