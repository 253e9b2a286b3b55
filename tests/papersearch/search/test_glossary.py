from collections import Counter

import pytest

from papersearch.folding import HAS_CJK
from papersearch.search.chinese.glossary import function_words, shipped_entries, with_team_terms
from papersearch.search.chinese.segmenting import segment


def test_the_glossary_is_large_and_each_term_has_one_entry():
    entries = shipped_entries()
    terms = Counter(term for entry in entries for term in entry.chinese)
    assert len(entries) >= 2000
    assert [term for term, count in terms.items() if count > 1 or term in function_words()] == []
    assert all(entry.english and not HAS_CJK.search("".join(entry.english)) for entry in entries)


@pytest.mark.parametrize(
    ("text", "cut"),
    [
        ("基于大语言模型的强化学习", "基于 大语言模型 的 强化学习"),
        ("聯邦學習與差分隱私", "聯邦學習 與 差分隱私"),
        ("GRPO奖励", "GRPO 奖励"),
        ("KL散度估计", "KL散度 估计"),
        ("碑帖图像", "碑帖 图像"),
    ],
)
def test_segmenting(text, cut):
    assert " ".join(piece.text for piece in segment(text, with_team_terms(()))) == cut
