"""Prints the API's description, from which the frontend's types are made."""

import json

from midrib.server.app import create_app

if __name__ == "__main__":
    print(json.dumps(create_app(None).openapi()))
