"""`grantline dead-letters`, on a real broker."""

import orjson

from grantline.stream.tools.dead_letters import Selection
from grantline.stream.tools.replay import replay
from grantline.stream.tools.tail import end_offsets
from tests.stream.articles import FUNDED, event, keys
from tests.stream.deployment import Deployment


def work(deployment, count, content_root=None):
    """Runs a worker in this process until it has dealt with so many events."""
    with deployment.in_process(content_root=content_root) as rig:
        rig.process(count)
    deployment.cluster.transactional_producer(deployment.group, 1000).close()  # returns once the commit is visible


def by_path(article_id, **fields):
    """Refused by a worker without a content root."""
    return event(article_id, None, content_path="article.txt", **fields)


def fates(deployment, **options):
    replayed = replay(deployment.cluster.connection, deployment.topics, Selection(), **options)
    return sorted((letter.article_id or "", fate.value) for letter, fate in replayed)


def expire_input(deployment):
    (end,) = end_offsets(deployment.cluster.connection, [deployment.topics.input]).values()
    deployment.cluster.delete_before(deployment.topics.input, end)


def rows(result):
    return [orjson.loads(line) for line in result.stdout.splitlines()]


def test_letters_are_grouped_by_reason_and_replayed_once_by_reason_and_publisher(deployment, tmp_path):
    deployment.send(by_path("a", publisher="P"), by_path("b", publisher="Q"), event("c", "", publisher="P"))
    work(deployment, 3)

    groups = rows(deployment.command("dead-letters", "list"))
    assert [(group["reason"], group["count"], group["publishers"]) for group in groups] == [
        ("bad_content_path", 2, {"P": 1, "Q": 1}),
        ("empty_content", 1, {"P": 1}),
    ]
    chosen = ["--reason", "bad_content_path", "--publisher", "P"]
    assert [row["article_id"] for row in rows(deployment.command("dead-letters", "list", "--each", *chosen))] == ["a"]
    result = deployment.command("dead-letters", "replay", *chosen)
    assert (result.returncode, result.stderr) == (0, "1 replayed.\n")

    assert fates(deployment, dry_run=True) == [("a", "already_replayed"), ("b", "replayed"), ("c", "replayed")]
    assert len(deployment.cluster.read(deployment.topics.input)) == 4
    (tmp_path / "article.txt").write_text(FUNDED)
    work(deployment, 1, tmp_path)
    assert keys(deployment.output(1)) == ["a"]


def test_a_letter_is_never_replayed_over_a_later_event_even_when_the_input_has_expired(bootstrap):
    deployment = Deployment(bootstrap, partitions=1)
    deployment.send(event("earlier"), *map(by_path, ("earlier", "revised", "withdrawn", "twice", "twice", "metadata")))
    deployment.send(event("revised"), event("withdrawn", None, deleted=True), event("metadata", None, title="A title"))
    work(deployment, 10)
    expire_input(deployment)

    assert fates(deployment) == [
        ("earlier", "replayed"),
        ("metadata", "replayed"),
        ("revised", "overtaken"),
        ("twice", "replayed"),  # a refused event displaces nothing
        ("twice", "replayed"),
        ("withdrawn", "overtaken"),
    ]


def test_an_event_that_no_worker_has_reached_overtakes_too_and_a_nameless_letter_goes_once(bootstrap):
    deployment = Deployment(bootstrap, partitions=1)
    deployment.send(by_path("a"), (None, b"{"))
    work(deployment, 2)
    deployment.send((b"another key", event("a")[1]))

    assert fates(deployment) == [("", "replayed"), ("a", "overtaken")]
    assert fates(deployment) == [("", "already_replayed"), ("a", "overtaken")]
    work(deployment, 2)
    expire_input(deployment)
    # Its replay was refused again, and that is a new letter.
    assert fates(deployment, dry_run=True) == [("", "already_replayed"), ("", "replayed"), ("a", "overtaken")]


def test_a_truncated_letter_is_replayed_whole_while_the_input_has_it(bootstrap):
    deployment = Deployment(bootstrap, partitions=1, dead_letter_limit=5000)
    gone, kept = (by_path(article_id, padding="x" * 20_000) for article_id in ("gone", "kept"))
    deployment.send(gone, kept)
    work(deployment, 2)
    deployment.cluster.delete_before(deployment.topics.input, 1)

    result = deployment.command("dead-letters", "replay")
    assert {row["article_id"]: row["fate"] for row in rows(result)} == {"gone": "expired", "kept": "replayed"}
    assert result.returncode == 1
    assert [message.value for message in deployment.cluster.wait_for_messages(deployment.topics.input, 2)] == [
        kept[1]
    ] * 2
