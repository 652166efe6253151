import pytest

from grantline.errors import Reason, Refusal
from grantline.readers import read_article
from tests.readers.documents import OVER_LIMIT, html, jats


@pytest.mark.parametrize("cause", OVER_LIMIT)
def test_the_refusal_names_the_limit(cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        read_article(OVER_LIMIT[cause]())
    assert refusal.value.reason is Reason.OVER_LIMIT


@pytest.mark.parametrize("wrap", [lambda text: jats(body=text.replace("div", "sec")), html])
def test_nesting_within_the_limit_is_read(wrap):
    assert read_article(wrap("<div>" * 250 + "Deep." + "</div>" * 250)).blocks == [("Deep.", "body")]
