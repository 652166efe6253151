import pytest

from tests.tagging.packages import ARTICLE, AWARD, MEMBERS, unzipped, zipped


def post(api, path, content=ARTICLE, who="acme", **params):
    return api.call(who, "POST", f"/api/{path}", content=content, params=params)


def test_a_package_comes_back_tagged_and_then_passes_the_check(api):
    [finding] = post(api, "check").json()["findings"]
    assert finding["kind"] == "untagged"
    assert post(api, "check", ignore=["wrong-id", "untagged"]).json()["findings"] == []
    tagged = post(api, "tag", zipped(MEMBERS)).content
    assert AWARD in unzipped(tagged)["issue/a.xml"]
    assert "The tags agree" in post(api, "check", tagged, to="html").text


def test_a_verdict_is_used_for_its_own_publisher_while_the_statement_is_the_same(api, site):
    api.submit(ARTICLE)
    site.work()
    site.judge(site.answer("10.5555/tagged")["record"], {"number": "C-7777", "funder": "Wellcome Trust"})
    assert b">C-7777<" in post(api, "tag").content
    assert b">C-7777<" in post(api, "tag", ARTICLE.replace(b"Moss grows", b"Moss spreads")).content
    assert b">C-7777<" not in post(api, "tag", ARTICLE.replace(b"209999", b"208888")).content
    assert AWARD in post(api, "tag", who="rival").content


@pytest.mark.parametrize("path", ["tag", "check"])
def test_a_stranger_and_a_file_that_cannot_be_read_are_turned_away(api, path):
    assert post(api, path, who=None).status_code == 401
    assert post(api, path, b"Plain text.").json()["reason"] == "unsupported_format"
    refused = post(api, path, zipped(MEMBERS | {"cut.xml": ARTICLE[:-40]}), name="issue.zip")
    assert (refused.status_code, refused.json()["detail"][:18]) == (422, "issue.zip/cut.xml:")


def test_a_tag_that_the_publisher_has_taken_out_is_not_put_back(api, site):
    group = b"<award-group><funding-source>Wellcome Trust</funding-source><award-id>C-7777</award-id></award-group>"
    api.submit(ARTICLE.replace(b"</article-meta>", b"<funding-group>%s</funding-group></article-meta>" % group))
    site.work()
    answer = site.answer("10.5555/tagged")
    site.judge(answer["record"], *answer["grants"])
    assert "C-7777" in [grant["number"] for grant in answer["grants"]]
    tagged = post(api, "tag").content
    assert AWARD in tagged and b"C-7777" not in tagged
