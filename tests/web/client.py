"""The API in this process. Every reply that a test gets is held to the OpenAPI document."""

import re
from urllib.parse import quote

import jsonschema
from fastapi.testclient import TestClient

from grantline.ledger.accounts import issue_token
from grantline.ledger.metrics import LedgerMetrics
from grantline.web.app import create_app
from grantline.web.services import Services


def encoded(text):
    return quote(text, safe="")


def article(number="R01 GM918273", doi=None):
    identifier = f'<article-id pub-id-type="doi">{doi}</article-id>' if doi else ""
    return (
        f"<article><front><article-meta>{identifier}</article-meta></front><back><ack><p>This work was supported by "
        f"National Institutes of Health grant {number}.</p></ack></back></article>"
    ).encode()


class Api(TestClient):
    def __init__(self, site):
        self.services = Services(site.ledger, site.sender, LedgerMetrics())
        self.services.metrics.watch(site.database)
        super().__init__(create_app(self.services))
        self.tokens = {name: issue_token(site.database, name) for name in site.people}
        self.document = self.get("/api/openapi.json").json()

    def call(self, who, method, url, headers=None, **arguments):
        token = {"Authorization": f"Bearer {self.tokens.get(who, who)}"} if who else {}
        response = self.request(method, url, headers=token | (headers or {}), **arguments)
        self._check(method, url.partition("?")[0], response)
        return response

    def submit(self, content, who="acme", headers=None, **params):
        return self.call(who, "POST", "/api/submissions", headers, content=content, params=params)

    def read(self, article_id, who="acme", **params):
        return self.call(who, "GET", f"/api/articles/{encoded(article_id)}", params=params)

    def states(self, submitted, who="acme"):
        articles = self.call(who, "GET", submitted.headers["Location"]).json()["articles"]
        return {each["article_id"]: each["state"] for each in articles}

    def _check(self, method, path, response):
        routes = self.document["paths"].items()
        (route,) = (each for pattern, each in routes if re.fullmatch(re.sub(r"\{\w+\}", ".+", pattern), path))
        replies = route[method.lower()]["responses"]
        assert str(response.status_code) in replies, response.text
        contents, media_type = replies[str(response.status_code)]["content"], response.headers["content-type"]
        if media_type in contents:
            schema = {**contents[media_type]["schema"], "components": self.document["components"]}
            jsonschema.Draft202012Validator(schema).validate(response.json())
        else:
            assert "*/*" in contents, media_type
