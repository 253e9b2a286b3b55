"""Papers laid out as a browser's select-all copy gives them. The sites are invented."""

import random
import textwrap
from dataclasses import dataclass

from indexer.readers.entries import make_entry

CHINESE = ("首页\n论文检索\n会议日程\n使用帮助\n登录\n注册\n共 128 篇论文", "上一页 1 2 3 下一页\n© 2026 示例论文网 版权所有")  # fmt: skip
ENGLISH = (
    "Skip to main content\nPaper Harbour\nSchedule\nTutorials\nMain Conference\nCommunity\n"
    "Getting Started With Your Visit\nShowing 20 of 3,120 results",
    "1 2 3 … 156\nNext\nCode of Conduct\nOur Sponsors and Partners\n"
    "We use cookies to remember which papers you have visited. By continuing you agree to that.",
)
SIDEBAR = (
    "论文检索\n研究领域\nDeep Learning (1204)\nTheory (310)\nReinforcement Learning (288)\n"
    "Applications · Robotics\n作者\nTavi Orm 12\nNela Brisk 9\n按相关度排序",
    "每页 20 条\n跳至\n页\n本站内容仅供学术交流，如有侵权请来信告知。",
)
BLURB = (
    "Proceedings of the Ninth Harbour Conference on Learning\nEditors: Tavi Orm, Nela Brisk\n"
    "This page lists everything that was accepted this year. Use the box above to narrow it down, "
    "and write to the chairs if your name is misspelt.",
    "Program Chairs\nOren Halvick, Pia Dovrell\n"
    "The foundation is a charity that brings people together once a year, in a different city each "
    "time, and it is run by volunteers.",
)
BARE = ("", "")
TAGS = ["diffusion", "fairness", "graph neural networks", "scaling laws", "bandits", "safety"]
PLACES = ["Pine Lab", "Harbour University", "Northgate Research", "Tidewater AI", "Orm Institute"]


@dataclass(frozen=True)
class Layout:
    """`paper` is a template. A line that comes out empty is not written."""

    paper: str
    frame: tuple[str, str] = BARE
    gap: str = "\n"
    between: str = "\n"
    comma: str = ", "
    width: int = 0
    #: The papers on a page, where several pages are pasted one after another.
    page: int = 1000

    def text(self, papers, seed=0):
        chance = random.Random(seed)
        written = [self._written(n, paper, chance) for n, paper in enumerate(papers, 1)]
        head, foot = (part.replace("\n", self.gap) for part in self.frame)
        pages = (written[at : at + self.page] for at in range(0, len(written), self.page))
        text = self.between.join(part for page in pages for part in (head, *page, foot) if part)
        if not self.width:
            return text
        lines = text.split("\n")
        return "\n".join(textwrap.fill(x, self.width, break_long_words=False) for x in lines)

    def expected(self, paper):
        fields = ("title", "authors", "abstract", "area")
        given = {name: paper[name] for name in fields if f"{{{name}}}" in self.paper}
        return self.parts(make_entry(1, **given).record)

    def parts(self, record):
        """Wrapping at a dash or within Chinese does not show whether a space was there."""
        abstract = record.abstract and record.abstract.replace(" ", "" if self.width else " ")
        return record.title, record.authors, abstract, record.area, record.subarea

    def _written(self, n, paper, chance):
        values = paper | {
            "authors": self.comma.join(paper["authors"]),
            "n": n,
            "count": chance.randrange(900),
            "tier": chance.choice(["Poster"] * 4 + ["Oral", "Spotlight"]),
            "day": chance.choice(["Tue", "Wed", "Thu"]),
            "tags": ", ".join(chance.sample(TAGS, 3)),
            "places": "; ".join(chance.sample(PLACES, 2)),
            "sometimes": chance.choice(["", "", "Watch Recording"]),
        }
        return self.gap.join(filter(None, (x.format_map(values) for x in self.paper.split("\n"))))


def usable(papers):
    """Corpus papers that have every part, each on one line as a page shows it."""
    return [
        {
            "title": " ".join(paper["title"].split()),
            "authors": paper["authors"],
            "abstract": " ".join(paper["abstract"].split()),
            "area": " · ".join(filter(None, map(paper.get, ("area", "subarea")))),
        }
        for paper in papers
        if len(paper.get("abstract") or "") > 100 and paper.get("authors") and paper.get("title")
    ]


TEAM = "{area}\n{authors}\n{abstract}"
FULL = "{title}\n{authors}\n{abstract}"
LAYOUTS = {
    "frame": Layout(TEAM, CHINESE, "\n\n", "\n\n"),
    "buttons": Layout(f"{TEAM}\n展开\nPDF\n收藏", CHINESE, "\n\n", "\n\n"),
    "buttons in no word list": Layout(f"{TEAM}\n稍后再读\nAsk The Assistant", ENGLISH),
    "buttons on one line": Layout(f"{TEAM}\nPDF · Remix · Discuss", ENGLISH, between="\n\n"),
    "button on the abstract's line": Layout(f"{TEAM} 看完整内容", CHINESE),
    "button on some papers": Layout(f"{TEAM}\nShow More\n{{sometimes}}", ENGLISH),
    "counters": Layout(f"{TEAM}\n{{count}} 人读过\nStarred by {{count}} readers", SIDEBAR),
    "badge and number": Layout("{n}\n{tier}\n" + TEAM, SIDEBAR, "\n\n", "\n\n"),
    "captions": Layout("{area}\n作者\n{authors}\n摘要\n{abstract}\n查看详情", CHINESE),
    "tags after": Layout(f"{TEAM}\n{{tags}}", CHINESE, between="\n\n"),
    "several pages": Layout(f"{TEAM}\n展开", BLURB, page=7),
    "area last": Layout(f"{FULL}\n{{area}}\nBookmark", ENGLISH, between="\n\n"),
    "area last, under a menu": Layout(
        f"{FULL}\n{{area}}\nPin to board", ("Lantern Explore Collections", "Careers\nPress kit")
    ),
    "menu of two-word phrases": Layout(
        "{title}\n{authors}", ("Here as orm42\nReading Room\nTrending Topics\nSaved Searches", "")
    ),
    "button in brackets": Layout(f"{TEAM} (fold up)"),
    "titles and blurb": Layout(FULL, BLURB, "\n\n", "\n\n"),
    "title then area": Layout("{title}\n{area}\n{authors}\n{abstract}\nShow More", SIDEBAR),
    "schedule": Layout(
        "{tier}\n{title}\n{authors}\n{day} 14 Jul 10:30 - 12:15 Hall A #{count}\n{abstract}",
        ENGLISH,
        comma=" · ",
    ),
    "affiliations": Layout("{title}\n{authors}\n{places}\n{abstract}", ENGLISH),
    "buttons on the title's line": Layout(
        "#{n} {title} [PDF{count}] [Copy] [Chat]\nAuthors: {authors}\n{abstract}\nShelf: HCL.2026",
        CHINESE,
        "\n\n",
        "\n\n",
    ),
    "preprint search": Layout(
        "arXiv:2601.{n:05} [pdf, other]\n{title}\nAuthors: {authors}\nAbstract: {abstract} △ Less\n"
        "Submitted {n} May, 2026; originally announced May 2026.\nComments: {count} pages",
        ENGLISH,
        between="\n\n",
    ),
    "review site": Layout(
        "{title}\nDownload PDF\n{authors}\nPublished: 01 May 2026, Last Modified: {n} Jun 2026\n"
        "HCL 2026 {tier}\nReaders: Everyone\nShow details",
        ENGLISH,
    ),
    "open access": Layout("{title}\n{authors}\n[pdf] [supp] [bibtex]", BLURB, between="\n\n"),
    "anthology": Layout("pdf bib abs\n{title}\n{authors}", ENGLISH, "\n", "\n\n", " | "),
    "titles and authors alone": Layout("{title}\n{authors}"),
    "numbered": Layout("{n}. {title}\n{authors}\n{abstract}", between="\n\n"),
    "authors first": Layout("{authors}:\n{title}\nHCL 2026: {n}-{count}", BLURB),
    "an author a line": Layout(f"{FULL}\nRead Later", ENGLISH, comma="\n"),
    "venue behind the authors": Layout(
        "[PDF] {title}\n{authors} - Harbour Letters, 2026 - example.org\n{abstract}\n"
        "Save Cite Cited by {count} Related articles",
        ENGLISH,
    ),
    "authors last": Layout("{title}\n{abstract}\nby {authors}\n{count}", ENGLISH),
    "wrapped": Layout(f"{TEAM}\nShow More", ENGLISH, "\n\n", "\n\n", width=80),
    "wrapped with titles": Layout(f"{FULL}\nPDF", CHINESE, "\n", "\n\n", width=100),
}
