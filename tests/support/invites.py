"""Invites, and the participants who take them."""


def invite(manager, **terms):
    return manager.ok("POST", "~/invites", terms)["code"]


def try_as(manager, code, participant, **fields):
    body = {"participant": participant, **fields}
    return manager.http.post(f"/api/v1/invites/{code}/participate", json=body)


def completion(person):
    return person.ok("GET", "~/workload")["completion"]
