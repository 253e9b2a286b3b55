import ast
import re

import pytest

from papersearch import errors
from tests.support.data import ROOT
from tests.support.samples import FULL
from tests.support.translation import FIELD, assert_translated
from webapp.reasons import catalog, translated

# What only the command line or the API says. A page has its own words for what is not found.
NEVER_ON_A_PAGE = re.compile(
    r"/(?:backup|bodies|embedding|encoder|kibana|reading|settings|worker|\w+_api)\.py$"
)
SHOWN = {"BadParameter", "EngineUnavailable", "Forbidden", "IndexMissing", "InputError", "Problem"}
SHOWN |= {"StoreUnavailable", "TooManyAttempts"}
SOURCES = [
    file for top in ("indexer", "papersearch", "webapp") for file in ROOT.glob(f"{top}/**/*.py")
]


def texts(node):
    """The strings within `node`, with a 7 for each value that is filled in."""
    for part in ast.walk(node):
        if isinstance(part, ast.JoinedStr):
            yield "".join(p.value if isinstance(p, ast.Constant) else "7" for p in part.values)
        elif isinstance(part, ast.Constant) and isinstance(part.value, str):
            yield part.value


def test_every_error_that_a_page_can_show_is_translated():
    assert SHOWN - {"Problem"} <= set(dir(errors))
    messages = [
        next(texts(call.args[-1]))
        for file in SOURCES
        if not NEVER_ON_A_PAGE.search(file.as_posix())
        for call in ast.walk(ast.parse(file.read_text()))
        if isinstance(call, ast.Call) and ast.unparse(call.func) in SHOWN
        if isinstance(call.args[-1], ast.JoinedStr | ast.Constant)
    ]
    assert len(messages) > 60
    for message in messages:
        # The readers' own tests see these with their parts filled in.
        if not re.search(r"has no 7|object 7|workbook 7", message):
            assert_translated(message)


def test_no_pattern_is_left_over_and_none_loses_a_field():
    written = "\n".join(text for file in SOURCES for text in texts(ast.parse(file.read_text())))
    for english, chinese in catalog("zh").items():
        assert sorted(FIELD.findall(english)) == sorted(FIELD.findall(chinese))
        for clause in re.split(r"[.,;:('=]", FIELD.sub(".", english)):
            # A clause may be put together from two parts, such as "this is" and "a PDF".
            parts = ((clause[:at].strip(), clause[at:].strip()) for at in range(len(clause) + 1))
            assert any(start in written and end in written for start, end in parts), english


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("a.bib, line 12: a comma is missing after year.", "a.bib，第 12 行：year 之后缺少逗号。"),
        ("Pasted text: no papers found, because the file is empty.", "粘贴的文本：文件是空的，没有论文。"),
        ("a.json, line 1, column 2: not valid JSON (Extra data). Mend it there.", "a.json，第 1 行第 2 列：不是有效的 JSON（Extra data）。请修改此处。"),
        ("a, line 3: the record by “{n} is damaged…” has no abstract.", "a，第 3 行：作者为“{n} is damaged…”的记录没有摘要。"),
        ("a, line 3: the record by “x must be one of y…” has no abstract.", "a，第 3 行：作者为“x must be one of y…”的记录没有摘要。"),
        ("Only admins may do this.\nSomething else", "只有管理员才能执行此操作。\nSomething else"),
    ],
)  # fmt: skip
def test_names_numbers_and_quoted_text_are_kept(english, chinese):
    assert translated(english, "zh") == chinese
    assert translated(english, "en") == english


def test_pages_give_the_reason_in_chinese_and_the_api_in_english(site):
    site.add(FULL)
    assert "size 必须是 1 到 100 的整数" in site.web.get("/?size=0&lang=zh").text
    assert site.web.get("/api/search?size=0").json["error"]["message"].startswith("size must be")
    assert "表单可能已过期" in site.web.post("/import", data={"text": "x"}).text
    site.relay.fault = lambda *_: site.relay.HANG_UP
    assert "的搜索引擎。请确认它正在运行" in site.web.get("/").text
