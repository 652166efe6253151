"""A server process on a real broker, and Chromium windows on it."""

import shutil
from contextlib import ExitStack, closing, contextmanager

import orjson
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from grantline.ledger import accounts
from grantline.ledger.articles import get_answer
from grantline.ledger.desk.logins import set_password
from grantline.ledger.errors import NotFound
from grantline.ledger.ledger import Ledger
from grantline.ledger.store.database import Database
from grantline.local import processes
from grantline.local.replica import Server
from grantline.stream.kafka.messages import Outgoing
from tests.stream.deployment import Deployment
from tests.support.names import unique
from tests.support.waiting import wait_for
from tests.web.desk.visitor import PASSWORD

LAPTOP, TABLET = {"width": 1366, "height": 768}, {"width": 768, "height": 1024}
PATIENCE_MS = 60_000
_AXE = Axe()


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert program, "the desk's tests need Chromium on PATH; on Debian, apt install chromium"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=program)) as browser:
        yield browser


class Office(ExitStack):
    def __init__(self, bootstrap, folder, browser, url=None):
        super().__init__()
        self.deployment, self.browser = Deployment(bootstrap, partitions=1), browser
        self.url = url or f"sqlite:///{folder}/ledger.db"
        self.database = self.enter_context(closing(Database(self.url)))
        self.admin = accounts.add_account(self.database, "the tests", accounts.Role.ADMIN)
        self.faults = []
        self._producer = self.enter_context(closing(self.deployment.cluster.producer(1 << 20)))
        settings = {name: value for name, value in self.deployment.env.items() if name.endswith(("TOPIC", "BOOTSTRAP"))}
        options = [f"--{name.partition('_')[2].lower().replace('_', '-')}={value}" for name, value in settings.items()]
        self.server = Server([*options, f"--database={self.url}"], folder / "server.log")
        self.callback(self.server.stop)
        self.server.wait_until_ready()

    @contextmanager
    def outage(self):
        """The server is stopped, and afterwards started again at the same address."""
        self.server.stop()
        try:
            yield
        finally:
            self.server.process = processes.spawn(self.server.process.args, self.server.log)
            self.server.wait_until_ready()

    def publish(self, *records):
        """As a worker would. Returns once the ledger has them."""
        topics = self.deployment.topics
        topic_of = {"full": topics.output, "metadata": topics.triage}
        messages = [
            Outgoing(topic_of[each["coverage"]], each["article_id"].encode(), orjson.dumps(each)) for each in records
        ]
        self._producer.deliver(messages, 60)
        last = records[-1]

        def has_arrived():
            answer = self.answer(last["article_id"])
            return answer and (last["coverage"] == "metadata" or answer["record"]["record_id"] == last["record_id"])

        wait_for(has_arrived, "the ledger")

    def answer(self, article_id):
        try:
            return get_answer(Ledger(self.database, 60), self.admin, article_id)
        except NotFound:
            return None

    def hire(self, role, publisher=None):
        name = accounts.add_account(self.database, unique(role), accounts.Role(role), publisher).name
        set_password(self.database, name, PASSWORD)
        return name

    def window(self, path):
        context = self.browser.new_context(base_url=self.server.url, viewport=LAPTOP)
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", self.faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and self.faults.append(message))
        page.on("request", lambda sent: self.server.url in sent.url or self.faults.append(sent.url))
        page.goto(path)
        return page

    def sit(self, name, path="/", password=PASSWORD):
        page = self.window(path)
        sign_in(page, name, password)
        return page


def sign_in(page, name, password=PASSWORD):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def press(page, *keys):
    """Each once the desk has done what the last one asked."""
    for key in keys:
        page.wait_for_selector("body:not(.busy)")
        page.keyboard.press(key)
    page.wait_for_selector("body:not(.busy)")


def answer_with(page, text, *keys):
    """Types into the dialog that is open, and takes what Enter then gives."""
    page.keyboard.type(text)
    for key in (*keys, "Enter"):
        page.keyboard.press(key)


def inspect(page):
    """Axe finds nothing serious, and the page fits a laptop and a tablet."""
    options = {"resultTypes": ["violations"]}
    violations = _AXE.run(page, options=options).response["violations"]
    assert not [
        (each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")
    ]
    for size in (TABLET, LAPTOP):
        page.set_viewport_size(size)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
