"""Hashes and checks passwords. That takes a while, so it is never done in a transaction."""

import secrets
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher

from midrib.server.core.access import rate_limits
from midrib.server.core.access.identity import username_key
from midrib.server.core.errors import InvalidError
from midrib.server.site import Site
from midrib.server.store.tables import User

MIN_PASSWORD_LENGTH = 8

# OWASP's setting for Argon2id. The default takes 64 MB for each sign-in, and a whole class may sign
# in at once.
_ARGON = PasswordHash([Argon2Hasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)])
# One thread, because each thread keeps the memory that it has used. It also means that each guess
# is counted before the next is checked.
_HASHER = ThreadPoolExecutor(1)


def hash_password(password: str) -> str:
    return _HASHER.submit(_ARGON.hash, _normalize(password)).result()


def hash_new_password(password: str) -> str:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise InvalidError(f"Choose a password of at least {MIN_PASSWORD_LENGTH} characters.")
    return hash_password(password)


def password_matches(
    site: Site, address: str, username: str, user: User | None, password: str
) -> bool:
    """An unknown name takes as long as a wrong password, and counts against the same limits."""
    stored = user.password_hash if user else None
    limits = rate_limits.password_limits(username_key(username), address)

    def refuse_if_spent() -> None:
        with site.read() as db:
            rate_limits.enforce_limits(db, limits)

    def verify() -> bool:
        refuse_if_spent()
        if _ARGON.verify(_normalize(password), stored or _dummy_hash()) and stored:
            return True
        with site.write() as db:
            rate_limits.count_failure(db, limits)
        return False

    refuse_if_spent()  # checked early too, so that a flood does not hold up others
    return _HASHER.submit(verify).result()


def _normalize(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


@cache
def _dummy_hash() -> str:
    return _ARGON.hash(secrets.token_urlsafe())
