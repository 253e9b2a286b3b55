"""The real engine that tests run on."""

import os
from contextlib import contextmanager

import docker
from testcontainers.community.elasticsearch import ElasticSearchContainer

from cli.node.process import LocalNode
from papersearch.settings import load_settings

IMAGE = "docker.elastic.co/elasticsearch/elasticsearch:9.5.3"
# A node that lives for minutes never wins back the time that Java's best compiler takes.
SHORT_LIVED = "-XX:TieredStopAtLevel=1"


def docker_answers():
    try:
        return docker.from_env(timeout=5).ping()
    except docker.errors.DockerException:
        return False


@contextmanager
def running_engine(home):
    """Yields its URL: the one in PAPERSEARCH_TEST_ENGINE, else Elasticsearch, else a local node."""
    if url := os.environ.get("PAPERSEARCH_TEST_ENGINE"):
        yield url
    elif docker_answers():
        container = ElasticSearchContainer(IMAGE)
        container.with_env("discovery.type", "single-node")
        container.with_env("ES_JAVA_OPTS", "-Xms1g -Xmx1g")
        container.with_env("cluster.routing.allocation.disk.threshold_enabled", "false")
        with container:
            yield f"http://{container.get_container_host_ip()}:{container.get_exposed_port(9200)}"
    else:
        settings = load_settings({**os.environ, "PAPERSEARCH_HOME": str(home)})
        node = LocalNode(settings, java_options=SHORT_LIVED)
        try:
            yield node.start()[0].url
        finally:
            node.stop()
