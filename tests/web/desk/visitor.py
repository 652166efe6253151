"""Someone at the desk without a browser: cookies and forms, but no scripts."""

import re

PASSWORD = "a long enough password"


class Visitor:
    def __init__(self, client):
        self.client = client

    def get(self, path):
        return self.client.get(path, headers={"Accept": "text/html"}, follow_redirects=False)

    @property
    def token(self):
        page = self.client.get("/login", follow_redirects=True)
        return re.search(r'name="csrf-token" content="(\w+)"', page.text)[1]

    def post(self, path, **fields):
        fields = {"csrf_token": self.token} | fields
        return self.client.post(path, data=fields, headers={"Accept": "text/html"}, follow_redirects=False)

    def sign_in(self, name, password=PASSWORD):
        assert self.post("/login", name=name, password=password).status_code == 303
        return self

    def call(self, path, **body):
        return self.client.post(path, json=body, headers={"X-CSRF-Token": self.token})

    def deal(self, queue="funding", **asking):
        return self.call(f"/desk/queues/{queue}", **asking).json()
