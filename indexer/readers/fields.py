"""The names under which columns, JSON keys and labels hold each field."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

# Best first: where a record has several, the first that is filled wins.
_NAMES = {
    "title": """title, paper title, article title, document title, primary title, title of paper,
        paper name, titles, 标题, 题名, 篇名, 题目, 论文标题, 论文题目, 论文名称, 论文名, 文章标题,
        文章题目, 文献标题, 文献题名, 来源篇名, 中文标题, 中文题名, 英文标题, 英文题名, 英文篇名,
        標題, 題名, 題目, 論文標題, 論文題目, 論文名稱, paper, name, 论文, 名称""",
    "authors": """author full names, authors, author, author names, author name, author list,
        speakers/authors, creators, creator, 作者, 论文作者, 全部作者, 所有作者, 作者列表, 作者姓名,
        来源作者, 著者, 論文作者, first author, 第一作者""",
    "authors_truncated": "authors truncated",
    "abstract": """abstract, abstract note, abstract text, paper abstract, abstracts, 摘要,
        论文摘要, 中文摘要, 内容摘要, 文摘, 英文摘要, 論文摘要, summary, description, 简介""",
    "area": """area, primary area, topic, research area, subject area, primary subject area,
        category, field, 领域, 研究领域, 方向, 研究方向, 学科, 分类, 类别, 領域, 分類""",
    "subarea": "subarea, subtopic, subcategory, subfield, 子领域, 子方向, 子类, 二级学科, 子領域",
    "venue": """venue, conference, journal, publication title, source title, container title,
        booktitle, journal/book, journal/conference, conference/journal, journal name,
        journal title, conference name, conference title, publication venue, publication,
        published in, secondary title, 会议, 期刊, 刊名, 会议名称, 期刊名称, 期刊名, 期刊/会议,
        会议/期刊, 发表期刊, 发表会议, 文献来源, 来源期刊, 出版物, 會議, 出处, 来源, 來源,
        source""",
    "year": """year, publication year, pub year, year published, 年份, 年, 出版年, 发表年份,
        出版年份, 发表年, 年度, 年代卷期, publication date, date published, published,
        published date, issued, date, pub time, 发表时间, 发表日期, 出版时间, 出版日期, 日期,
        發表年份""",
    "url": """url, link, virtualsite url, paper url, paper link, article url, forum url,
        openreview url, arxiv url, 链接, 网址, 论文链接, 原文链接, 連結, 網址, pdf link, pdf url,
        pdf""",
    "doi": "doi, doi link, doi url, doi号",
    "keywords": """keywords, keyword, author keywords, manual tags, tags, 关键词, 关键字,
        中文关键词, 關鍵詞, 關鍵字, 标签, index keywords, automatic tags, index terms,
        ieee terms""",
    "decision": "decision, 录用结果, 录用类型, 接收类型",
    "arxiv_id": "arxiv id, arxiv",
    "openreview_id": "openreview id, openreview",
    "source_id": "source id, id, paper id, eid, event id, ut unique wos id, key, pmid",
}
FIELDS = tuple(_NAMES)
# Names that mean our field only among others that show the thing to be a paper.
_VAGUE = frozenset({"name", "paper", "名称", "论文", "summary", "description", "简介"})

#: For each field, the places of the headers that hold it, best first.
Layout = dict[str, tuple[int, ...]]


def bare(header: str) -> str:
    """`header` without case, width, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", header).casefold())


_KNOWN = {
    bare(name): (field, rank)
    for field, names in _NAMES.items()
    for rank, name in enumerate(names.split(","))
}


def field_of(header: str, columns: Mapping[str, str]) -> str | None:
    """The field that one header stands for. A vague name stands for none."""
    for field, chosen in columns.items():
        if _is_chosen(header, chosen):
            return field
    known = _known(header)
    return known[0] if known and bare(header) not in _VAGUE else None


def layout(headers: Iterable[str], columns: Mapping[str, str]) -> Layout:
    """Where the fields are among `headers`. Empty unless there is a title or an abstract."""
    return _layout(tuple(headers), tuple(columns.items()))


def is_numbered(header: str) -> bool:
    """Whether `header` is one of a series, as "Author 2" is."""
    return bool(re.fullmatch(r"(?:author|作者|keyword|关键词)\d+", bare(header)))


@lru_cache(maxsize=256)
def _layout(headers: tuple[str, ...], columns: tuple[tuple[str, str], ...]) -> Layout:
    chosen = {
        field: places
        for field, name in columns
        if (places := tuple(at for at, header in enumerate(headers) if _is_chosen(header, name)))
    }
    taken = {at for places in chosen.values() for at in places}
    ranked = sorted(
        (known, at) for at, known in enumerate(map(_known, headers)) if known and at not in taken
    )
    sure = {field for (field, _), at in ranked if bare(headers[at]) not in _VAGUE} | set(chosen)
    found: Layout = {}
    for (field, _), at in ranked:
        vague = bare(headers[at]) in _VAGUE
        if not vague or (field not in sure and sure & {"title", "authors", "abstract", "doi"}):
            found[field] = (*found.get(field, ()), at)
    found |= chosen
    return found if "title" in found or "abstract" in found else {}


def _is_chosen(header: str, chosen: str) -> bool:
    return (bare(header) or header) == (bare(chosen) or chosen)


@lru_cache(maxsize=4096)
def _known(header: str) -> tuple[str, int] | None:
    if len(header) > 80:
        return None
    name = bare(header)
    if is_numbered(header):
        name = name.rstrip("0123456789")
    if name in _KNOWN:
        return _KNOWN[name]
    # A header may carry a remark, as "Title (English)", or be bilingual, as "Title-题名".
    remarked = re.fullmatch(r"([^(（\[]+)[(（\[][^(（\[]*[)）\]]\s*", header)
    if remarked and (known := _KNOWN.get(bare(remarked[1]))):
        return known[0], known[1] + 100
    if halves := re.fullmatch(r"([a-z]+)([^a-z]+)|([^a-z]+)([a-z]+)", name):
        meanings = [_KNOWN.get(half) for half in halves.groups() if half and not half.isascii()]
        english = _KNOWN.get(halves[1] or halves[4])
        if meanings and english and (meanings[0] or "-" in header):
            return meanings[0] or english
    return None
