import pytest

from grantline.grants.text.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["It was funded under Grant No. 12.", "We thank the crew."],
        ["Dr. K. L. Marrow and J.-P. Oste held awards.", "Both have ended."],
        ["Reagents came from Halden Co., Ltd. (Osaka) and Brill Inc. Europe.", "Nobody else helped."],
        ["Funds went to A.B.", "The sponsor had no say."],
        ["The U.S. Department of Energy paid (Ref. 4471).", "Others did not."],
        ["It was paid for by the NIH.", "Marrow holds a fellowship."],
        ["It was paid for by the Marrow Trust (Decr. Dir. 4471).", "Others did not."],
        ["本研究得到资助。", "感谢同事。"],
    ],
)
def test_splits_only_where_a_sentence_ends(sentences):
    assert split_sentences(" ".join(sentences)) == sentences
