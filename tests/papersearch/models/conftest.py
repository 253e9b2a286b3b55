import pytest

from tests.support.models import Model


@pytest.fixture
def model():
    server = Model()
    yield server
    server.close()


@pytest.fixture
def site(install, model, database_url):
    """An empty site that has `model` as its language model."""
    with install(PAPERSEARCH_LLM_URL=f"{model.url}/v1", DATABASE_URL=database_url) as site:
        yield site
