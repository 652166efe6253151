"""`grantline model push` and `pull`, on a real broker."""

import os

import pytest
from click.testing import CliRunner

from grantline.cli.main import main
from grantline.errors import UsageError
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Message, Partition
from grantline.stream.tools import model_topic
from grantline.stream.tools.model_topic import PIECE_BYTES, follow_models, latest_models, push_model
from grantline.stream.tools.tail import read_topics
from tests.stream.articles import event, other_model, records
from tests.stream.rig import Rig
from tests.support.names import unique
from tests.support.waiting import wait_for


def test_a_pushed_model_reaches_a_running_worker_and_a_damaged_one_is_not_pushed(bootstrap, tmp_path, monkeypatch):
    monkeypatch.setattr("grantline.cli.commands.model.configure_logs", lambda _: None)
    monkeypatch.setattr("grantline.cli.commands.model.interrupt_on_termination", lambda: None)
    env = {"GRANTLINE_BOOTSTRAP": bootstrap, "GRANTLINE_MODEL_TOPIC": unique("models")}
    (folder := tmp_path / "models").mkdir()
    (old, _), (new, version), live = other_model("old"), other_model("new"), folder / "grants.model"

    def model(*arguments):
        return CliRunner().invoke(main, ["model", *map(str, arguments)], env=env).exit_code

    assert (model("pull", folder), list(folder.iterdir())) == (0, [])
    live.write_bytes(old)
    rig = Rig(model=live)
    for packed, status in ((new, 0), (old[:-50], 2)):
        (tmp_path / "candidate").write_bytes(packed)
        assert model("push", tmp_path / "candidate") == status
    wait_for(lambda: model("pull", folder) == 0 and live.read_bytes() == new)
    rig.reload()
    rig.send(event("a"))
    rig.run()
    assert records(rig.output)[0]["model"] == version


def test_a_follower_gets_the_latest_of_each_name_also_after_compaction(bootstrap, monkeypatch):
    monkeypatch.setattr(model_topic, "_LOOK_SECONDS", 0.05)
    connection, topic = Connection(bootstrap), unique("models")
    long, short = os.urandom(3 * PIECE_BYTES + 1), os.urandom(PIECE_BYTES + 1)
    push_model(connection, topic, "grants.model", long)
    follower = follow_models(connection, topic)
    assert next(follower) == ("grants.model", long)
    push_model(connection, topic, "grants.model", short)
    push_model(connection, topic, "triage.model", long)
    assert next(packed for name, packed in follower if name == "triage.model") == long
    follower.close()

    latest = {"grants.model": short, "triage.model": long}
    assert dict(latest_models(connection, topic)) == latest
    compacted = {message.key: message for message in read_topics(connection, [topic])}.values()
    assert list(model_topic._files(sorted(compacted, key=lambda message: message.offset))) == list(latest.items())


@pytest.mark.parametrize("name", ["../grants.model", "/grants.model", "..", ""])
def test_a_name_cannot_lead_out_of_the_folder(name):
    with pytest.raises(UsageError, match="not a plain file name"):
        push_model(Connection("127.0.0.1:1"), "models", name, b"model")

    def pulled(name):
        checksum = b"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"  # of no bytes
        marks = [("grantline-sha256", checksum), ("grantline-pieces", b"1")]
        return list(model_topic._files([Message(Partition("models", 0), 0, 0, f"{name}/0".encode(), b"", marks)]))

    assert (pulled(name), pulled("fine.model")) == ([], [("fine.model", b"")])
