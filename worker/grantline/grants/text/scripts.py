"""What scripts other than the Latin one need: words where there are no spaces, and stems where names are inflected."""

import re
from typing import Final

UNSPACED: Final = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"

# The words that frame a Chinese, Japanese or Korean statement, each as the English word that plays its part.
# Any other character is a word by itself, so a known name is found wherever it starts and ends.
_FRAME: Final = {
    "this": "本研究 本文 本项目 本課題 本课题 本工作 本论文 本論文 一部 논문은 연구는 연구가 과제는 성과는",
    "supported": "资助 資助 支持 赞助 助成 支援 補助 援助 지원 재원",
    "by": "得到 获得 獲得 承蒙 感谢 感謝 由 受",
    "and": "以及 和 及 与 與 및",
    "of": "的 の 의",
    "was": "は 은 는 을 를 으로 에서",
    "grant": "基金项目 基金項目 基金资助 助成金 補助金 科研費 연구비",
    "project": "项目 項目 课题 課題 计划 計畫 計劃 专项 事業 プロジェクト プログラム 사업 과제",
    "number": "批准号 编号 編號 番号 文号 번호",
    "foundation": "基金会 基金會 基金 財団 재단",
    "agency": "機構 振興会 委员会 委員會 大学 大學 대학교 진흥청 진흥원",
}
ENGLISH_OF: Final = {each: english for english, listed in _FRAME.items() for each in listed.split()}
UNSPACED_TOKEN: Final = "|".join([*sorted(ENGLISH_OF, key=lambda each: -len(each)), f"[{UNSPACED}]"])

_RUSSIAN_ENDING: Final = re.compile(r"(?<=[а-я]{3})(?:[ое](?:го|му|в)|[аеиоыя]+(?:ми?|х)|[аеиоуыюяь]+)$")


def is_unspaced(token: str) -> bool:
    return "\u3040" <= token[0] <= "\u9fff" or "\uac00" <= token[0] <= "\ud7af"


def may_be_in_a_name(token: str) -> bool:
    """These scripts have no capitals. Hiragana is grammar, and so are the small words of the frame."""
    english = ENGLISH_OF.get(token)
    return english in ("project", "foundation", "agency") if english else token[0] > "\u309f"


def without_case_ending(folded: str) -> str:
    return _RUSSIAN_ENDING.sub("", folded)
