"""Events and model files for these tests."""

import orjson

from grantline.grants.model import DEFAULT_MODEL
from grantline.model.file import pack, read_model_file, unpack

FUNDED = "This work was supported by NIH grant R01GM123456."


def event(article_id, content=FUNDED, **fields):
    """A key and a value."""
    return article_id.encode(), orjson.dumps({"article_id": article_id, "content": content, **fields})


def other_model(name):
    """The bytes and the version of a model that gives the default's results."""
    default = read_model_file(DEFAULT_MODEL)
    packed = pack(default.kind, default.feature_version, default.parts, {**default.training, "name": name}, {})
    return packed, unpack(packed).version


def keys(messages):
    return [message.key.decode() for message in messages]


def records(messages):
    return [orjson.loads(message.value) for message in messages]
