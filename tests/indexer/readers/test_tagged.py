import pytest


def test_ris_fields(read):
    record = read(
        "Provider: Toys\n\nTY  - CONF\nT1  - Slow\n  Drift\nA1  - Orm, T.N.\nA2  - Editor, An\n"
        "A1  - Toy Lab, Oslo,\nA1  - et al.\nJO  - Toy Days\nY1  - 2020/03//\nKW  - one, two\n"
        "three\nUR  - https://arxiv.org/abs/2401.00001\nDO  - https://doi.org/10.1234/a\nER  -"
    ).only
    assert (record.title, record.venue, record.year) == ("Slow Drift", "Toy Days", 2020)
    assert (record.authors, record.authors_truncated) == (("T.N. Orm", "Toy Lab Oslo"), True)
    assert record.keywords == ("one, two", "three")
    assert (record.doi, record.arxiv_id) == ("10.1234/a", "2401.00001")


@pytest.mark.parametrize("wrapped", ["ERM fails here", "RL - a method - fails", "TYPE-A fails"])
def test_a_wrapped_abstract_is_no_tag(read, wrapped):
    record = read(f"TY  - JOUR\nTI  - A\nAB  - We show that\n{wrapped}\nER  - \n").only
    assert record.abstract == f"We show that {wrapped}"


@pytest.mark.parametrize(
    "text",
    [
        "TY  - JOUR\nTI  - A\nTY  - JOUR\nAU  - Tavi Orm\nTI  - B\n",
        "TY  - JOUR\nTI  - A\nER  -\nAU  - Tavi Orm\nTI  - B\nER  -\n",
        "TY  – JOUR\nTI  – A\nER  –\nTY - JOUR\nAU - Tavi Orm\nTI - B\nER -\n",
        "%0 Book\n%T A\n\n%A Tavi Orm\n%T B\n",
    ],
)
def test_a_lost_or_mistyped_tag_shifts_nothing(read, text):
    assert [(r.title, r.authors) for r in read(text).records] == [("A", ()), ("B", ("Tavi Orm",))]


def test_a_record_with_only_a_placeholder_is_reported(read):
    result = read("TY  - JOUR\nTI  - A\nER  -\nTY  - JOUR\nAB  - [No abstract available]\nER  -\n")
    assert (result.titles, [problem.line for problem in result.problems]) == (["A"], [4])


def test_cnki_lists_and_marks(read):
    record = read(
        "RT Thesis\nA1 周岚;娄星;\nT1 漂移\nK1 甲;乙\nAB <正>我们研究\n漂移。\nvo \n"
    ).only
    assert (record.authors, record.keywords) == (("周岚", "娄星"), ("甲", "乙"))
    assert record.abstract == "我们研究漂移。"


def test_web_of_science_prefers_full_names(read):
    record = read(
        "FN Toys\nVR 1.0\nPT J\nAU Orm, T\n   Brisk, N\nAF Orm, Tavi\n   Brisk, Nela\nTI Slow\n"
        "   Drift\nDE reward\n   drift; toys\nPY 2020\nER\n\nEF\n"
    ).only
    assert (record.title, record.authors) == ("Slow Drift", ("Tavi Orm", "Nela Brisk"))
    assert record.keywords == ("reward drift", "toys")


def test_pubmed_after_a_word_processor(read):
    record = read("PMID- 7\nTI  - Drift\nAB\xa0 –\xa0Agents drift.").only
    assert (record.title, record.abstract) == ("Drift", "Agents drift.")


def test_pubmed(read):
    record = read(
        "PMID- 7\nDP  - 2020 Mar\nTI  - Drift\nAU  - Orm TN\nAID - S01 [pii]\nAID - 10.1234/a [doi]"
    ).only
    assert (record.authors, record.year, record.doi) == (("T.N. Orm",), 2020, "10.1234/a")
