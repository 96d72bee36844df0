"""The code that a paid participant takes back to their platform. It says how their part ended."""

from typing import Protocol
from urllib.parse import parse_qsl, urlencode, urlsplit

from midrib.server.core.schemas import Completion
from midrib.server.store.tables import EarlyOutcome, Invite, Member, ParticipantOutcome

# Used where the manager has set none. The code for finishing would make the platform pay in full.
DEFAULT_CODES: dict[EarlyOutcome, str] = {
    "nothing_left": "NOTHINGLEFT",
    "failed_training": "FAILEDTRAINING",
    "excluded": "EXCLUDED",
    "timed_out": "TIMEDOUT",
    "no_consent": "NOCONSENT",
}


class _PaymentTerms(Protocol):
    @property
    def completion_code(self) -> str | None: ...

    @property
    def completion_url(self) -> str | None: ...


def is_paid(terms: _PaymentTerms) -> bool:
    return bool(terms.completion_code or terms.completion_url)


def completion_for(terms: Invite | Member, outcome: ParticipantOutcome | None) -> Completion | None:
    if outcome is None or not is_paid(terms):
        return None
    if outcome == "finished":
        return Completion(code=terms.completion_code, url=terms.completion_url)
    if code := terms.outcome_codes.get(outcome):
        return Completion(code=code, url=_url_with_code(terms, code))
    return Completion(code=DEFAULT_CODES[outcome], url=None)


def outcome_after_lost_access(member: Member) -> ParticipantOutcome:
    """The outcome of someone who was removed, or whose dataset was deleted."""
    return member.outcome or ("excluded" if member.removed_at else "nothing_left")


def completion_sentence(terms: Invite | Member, outcome: ParticipantOutcome | None) -> str:
    """A sentence to end an error with, for someone who can no longer see their code's page."""
    completion = completion_for(terms, outcome)
    if completion is None:
        return ""
    if completion.code:
        return f" Your completion code is {completion.code}"
    return f" Finish at {completion.url}"


def _url_with_code(terms: Invite | Member, code: str) -> str | None:
    """The completion URL with another code in it. Prolific's has its code in the parameter `cc`."""
    try:
        address = urlsplit(terms.completion_url or "")
    except ValueError:
        return None
    query = parse_qsl(address.query, keep_blank_values=True)
    names = {name for name, value in query if name == "cc" or value == terms.completion_code}
    changed = [(name, code if name in names else value) for name, value in query]
    return address._replace(query=urlencode(changed)).geturl() if names else None
