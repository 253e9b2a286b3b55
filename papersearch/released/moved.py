"""Where released names are now.

A key is a module, or `module:name`. A value is a module, or `module:name` for a new name.
"""

MOVED = {
    "papersearch.search.authors": "papersearch.search.names.authors",
    "papersearch.search.compiler": "papersearch.search.engine.compiler",
    "papersearch.search.concepts": "papersearch.search.query.concepts",
    "papersearch.search.document": "papersearch.search.engine.document",
    "papersearch.search.explaining": "papersearch.search.highlighting.explaining",
    "papersearch.search.glossary": "papersearch.search.chinese.glossary",
    "papersearch.search.highlights": "papersearch.search.highlighting.highlights",
    "papersearch.search.interpretation": "papersearch.search.query.interpretation",
    "papersearch.search.name_forms": "papersearch.search.names.forms",
    "papersearch.search.pinyin": "papersearch.search.names.pinyin",
    "papersearch.search.query": "papersearch.search.query.parser",
    "papersearch.search.reranking": "papersearch.search.ranking.reranking",
    "papersearch.search.scripts": "papersearch.search.chinese.scripts",
    "papersearch.search.segmenting": "papersearch.search.chinese.segmenting",
    "papersearch.search.similar": "papersearch.search.ranking.similar",
    "papersearch.search.snippets": "papersearch.search.highlighting.snippets",
    "papersearch.search.spelling": "papersearch.search.query.spelling",
}
