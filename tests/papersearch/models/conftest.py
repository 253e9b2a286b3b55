import pytest

from tests.papersearch.models.library import PAPERS, REWRITE
from tests.support.models import Model


@pytest.fixture
def model():
    server = Model()
    yield server
    server.close()


@pytest.fixture
def site(install, model, database_url):
    """A few papers, on a site that has `model` as its language model."""
    model.says(REWRITE)
    with install(PAPERSEARCH_LLM_URL=f"{model.url}/v1", DATABASE_URL=database_url) as site:
        site.add(*PAPERS)
        yield site
