"""A data folder opens on the Kafka that made it."""

import pytest

from grantline.errors import UsageError
from grantline.local import versions
from grantline.local.jars import KAFKA_VERSION


def test_a_folder_keeps_its_kafka_when_the_default_changes(tmp_path):
    assert versions.version_of(tmp_path) == KAFKA_VERSION
    versions.remember(tmp_path, "4.1.0")
    versions.remember(tmp_path, KAFKA_VERSION)
    assert versions.version_of(tmp_path) == "4.1.0"


@pytest.mark.parametrize("mark", [b"", b"../4.2.2", b"\xff"])
def test_a_damaged_mark_is_named(tmp_path, mark):
    (tmp_path / versions.MARK).write_bytes(mark)
    with pytest.raises(UsageError, match="kafka-version must name the Kafka"):
        versions.version_of(tmp_path)
