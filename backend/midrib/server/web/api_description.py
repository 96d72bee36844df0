"""Completes the API's OpenAPI description, which the page /api/docs shows."""

from typing import Any

from fastapi import FastAPI

from midrib.server.web.problems import PROBLEM_MEDIA_TYPE

_INTRODUCTION = """\
Midrib is a server on which groups make skeleton ground truth (GT). Everything that its pages do
goes through this API. Open a group below to see its routes, and use **Try it out** to send a real
request. Such a request reads and changes the real data on this server.

### How to authenticate

- **On this page:** if you are signed in to Midrib in this browser, requests are sent in your name.
  Otherwise, press **Authorize** and enter an API token.
- **In a script:** send the header `Authorization: Bearer TOKEN` with every request.
- **To get a token:** use the **API tokens** card on your account page, or send your username and
  password to `POST /api/v1/tokens`.

### Errors

An error is a JSON object whose field `detail` says what went wrong.
"""
_TOKEN_HELP = "An API token from your account page, or from `POST /api/v1/tokens`."
# The tags of the features' routers, in the order in which the page lists them.
_TAGS = {
    "accounts": "Sign in, and manage your account and its API tokens.",
    "datasets": "Create datasets, change their settings and follow their progress.",
    "uploads": "Upload files, preview how they are read, and import them as items.",
    "items": "Read and repair items. An item is one picture, and a target is one object in it.",
    "curation": "Label, split, assign or delete many items at once.",
    "guidelines": "Add pictures to a dataset's guidelines, and confirm that you have read them.",
    "invites": "Make invite links, and join a dataset with one.",
    "members": "Manage the people in a dataset, and read their figures.",
    "tasks": "Get an item to work on, save a draft and submit your answer.",
    "outlines": "Get a model's help with outlining the objects in a photograph.",
    "dataset model": "Follow, use and share the model that learns from a dataset's pictures.",
    "qualifying": "Practise on gold items, whose answers are trusted, before starting work.",
    "reviews": "Check the votes, decide items and mark them as gold.",
    "standards": "Manage the standard, which is a learned model of the branches that people keep.",
    "exports": "Download a dataset's ground truth as it is now.",
    "releases": "Freeze the ground truth under a name, and share it.",
    "evaluations": "Score skeleton detectors on a release, and train baselines.",
    "studies": "Run perception studies, in which people pick one of six skeletons.",
    "users": "Manage all accounts. This is for admins.",
    "storage": "Measure the stored files, and delete unused ones. This is for admins.",
    "monitoring": "Check the server's health, and read its metrics.",
}
# A route's summary is its function's name, written as words. These names say too little, and they
# cannot change because they are the operation ids that generated clients use.
SUMMARIES = {
    "advance": "Submit a task and get the next one",
    "next_task": "Get your next task",
    "submit": "Submit an answer",
    "renew_lease": "Keep a task reserved for longer",
    "read_workload": "Read how much work is left for you",
    "see_outcome": "See the decision on an item that you answered",
    "forget_skips": "Get your skipped items again",
    "read_assistance": "Read the model's proposed outlines",
    "prepare_clicks": "Prepare a photograph for outlining by clicks",
    "segment_at": "Outline the object at some points or in a box",
    "create_token": "Create an API token from a username and password",
    "create_own_token": "Create an API token for your account",
    "revoke_own_token": "Revoke one of your API tokens",
    "exchange_token": "Sign in with the token of a link",
    "create_return_link": "Create a sign-in link for a participant",
    "participate": "Join as a participant, with no password",
    "join_as_caller": "Join with the account that is signed in",
    "read_own_figures": "Read your own counts, times and agreement",
    "release_leases": "Free the tasks that a member has reserved",
    "prepare_dataset": "Prepare a dataset's shapes again with other settings",
    "prepare_item": "Prepare an item's shapes again",
    "foresee_mending": "Preview what painting on a shape would change",
    "give_up_held_edit": "Discard your review edit that is in conflict",
    "create_curation": "Apply an action to many items",
    "curate_from_sheet": "Set labels and splits from a CSV file",
    "train_again": "Start another round of practice",
    "foresee_release": "Start a preview of the next release",
    "read_release_outlook": "Read the preview of the next release",
    "create_release_token": "Create a link that shares a release",
    "get_baseline_offer": "List the baselines that can be trained",
    "read_learning": "Read what the dataset has learned from its decisions",
    "give_standard": "Upload a standard from another dataset",
    "take_standard_back": "Remove the uploaded standard",
    "open_sheet": "Start or resume your part in this round",
    "read_question": "Read the six skeletons to pick from",
    "read_sweep": "Read the progress of deleting unused files",
    "start_sweep": "Delete unused files",
    "health": "Check that the server is working",
}


def describe_api(app: FastAPI) -> None:
    app.description = _INTRODUCTION
    app.openapi_tags = [{"name": name, "description": text} for name, text in _TAGS.items()]
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        description = generate()
        description["components"]["securitySchemes"]["HTTPBearer"]["description"] = _TOKEN_HELP
        for operations in description["paths"].values():
            for operation in operations.values():
                name = operation["operationId"]
                operation["summary"] = SUMMARIES.get(name, name.replace("_", " ").capitalize())
                # FastAPI gives the errors the media type of the route's successful reply.
                error = operation["responses"]["default"]
                (error_schema,) = error["content"].values()
                error["content"] = {PROBLEM_MEDIA_TYPE: error_schema}
        return description

    app.openapi = openapi  # type: ignore[method-assign]
