"""For a suite whose encoding had to be guessed: a ban passes only if no other reading would fail it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import msgspec

from goldgate.checks.base import Check, CheckError, Context
from goldgate.checks.scoring import apply_check
from goldgate.records.responses import Response

_CODE_PAGES = [f"cp{number}" for number in (*range(1250, 1259), 874, 932, 936, 949, 950)]
"""What Excel saves a plain CSV in, around the world."""


def doubt_misread_bans(checks: Sequence[Check], response: Response, context: Context, guess: str) -> None:
    """A ban whose letters were read in the wrong encoding would pass the very answer that it forbids."""
    said = msgspec.json.encode(response).decode()
    for check in () if said.isascii() else checks:
        if check.is_slow() or not (_is_ban(check) and apply_check(check, response, context).passed):
            continue
        for encoding in _CODE_PAGES:
            misread = re.sub(r"[^\0-\x7f]+", partial(_misread, encoding, guess), said)
            with suppress(ValueError):
                if not apply_check(check, msgspec.json.decode(misread, type=Response), context).passed:
                    raise CheckError(
                        f"{check.kind}: the suite was guessed to be in {guess}, and the answer breaks this"
                        f" ban if it is in {encoding}. Save the suite as UTF-8"
                    )


def _misread(encoding: str, guess: str, found: re.Match[str]) -> str:
    return found[0].encode(encoding, "replace").decode(guess, "replace")


def _is_ban(check: Check) -> bool:
    inner: Sequence[Check] = getattr(check, "checks", ())
    bans = check.negate or check.kind in ("excludes", "forbidden-tools") or any(map(_is_ban, inner))
    return bans and not msgspec.json.encode(check).isascii()
