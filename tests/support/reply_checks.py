"""Checks a server's replies against the OpenAPI description that it gives of itself."""

import re
from datetime import timedelta
from fnmatch import fnmatch

import schemathesis


class ReplyChecker:
    """An httpx hook. It collects the faults, and the operations that have succeeded."""

    def __init__(self, description):
        self._schema = schemathesis.openapi.from_dict(_closed(description))
        self._operations = [
            (re.compile(re.sub(r"\{\w+\}", "[^/]+", path)), method.upper(), path, operation)
            for path, operations in description["paths"].items()
            for method, operation in operations.items()
        ]
        self.faults, self.succeeded = [], set()

    def __call__(self, response):
        response.read()
        response.elapsed = timedelta()  # schemathesis reads it, and httpx sets it only later
        request = response.request
        raw_path = request.url.raw_path.decode().partition("?")[0]
        for pattern, method, path, operation in self._operations:
            if method == request.method and pattern.fullmatch(raw_path):
                fault = self._fault(response, self._schema[path][method], operation["responses"])
                if fault:
                    self.faults.append(f"{method} {request.url}: {response.status_code} {fault}")
                if response.is_success:
                    self.succeeded.add(operation["operationId"])
                return
        if response.status_code not in (307, 404, 405):
            self.faults.append(f"{request.method} {request.url} is not described")

    def without_success(self):
        names = {operation["operationId"] for *_, operation in self._operations}
        return sorted(names - self.succeeded)

    def _fault(self, response, operation, described):
        status = str(response.status_code)
        if response.status_code == 500:
            return f"is a server error: {response.text}"
        if status not in described and not response.is_error:
            return "is not a described status"
        content = described.get(status, described["default"]).get("content", {})
        if not content:
            return response.content and "has a body, but none is described"
        media_type = response.headers.get("Content-Type", "").partition(";")[0]
        if not any(fnmatch(media_type, pattern) for pattern in content):
            return f"is {media_type!r}, but is described as {list(content)}"
        if media_type.endswith("json"):
            try:
                operation.validate_response(response)
            except AssertionError as error:
                return f"does not fit its schema: {error}"
        return None


def _closed(schema):
    """A copy in which an object may have only the fields that its schema lists."""
    if isinstance(schema, list):
        return [_closed(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {key: _closed(part) for key, part in schema.items()}
    is_model = schema.get("type") == "object" and "properties" in schema
    return {"additionalProperties": False} | copy if is_model else copy
