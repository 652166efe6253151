"""Values on the harness's command lines."""

from grantline.local.versions import is_version


def kafka_version(text: str) -> str:
    if not is_version(text):
        raise ValueError(f"{text!r} is not a version of Kafka, such as 4.2.2")
    return text
