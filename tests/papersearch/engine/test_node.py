"""The local node: its install, its plugin, its security, and the move from an earlier release's."""

import hashlib
import io
import json
import socket
import ssl
import subprocess
import sys
import zipfile
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from papersearch.engine.node import install
from papersearch.engine.node.process import LocalNode
from papersearch.engine.node.upgrade import has_old_node
from papersearch.errors import PapersearchError
from papersearch.progress import SILENT
from papersearch.settings import load_settings
from tests.support.engine import shared_node
from tests.support.relay import ask
from tests.support.samples import FULL, LAUNDRY
from tests.support.waiting import until
from tests.support.web_server import Answer, WebServer


@pytest.mark.parametrize("login", ["", "elastic:changeme@", "papersearch:wrong@"])
def test_nothing_is_answered_without_the_password(local_node, login):
    url = local_node.url.replace("//", f"//{login}")
    asked = [("GET", "/"), ("GET", "/_search"), ("DELETE", "/papers")]

    def is_refused():
        statuses = {ask(url, *request).status for request in asked}
        # While another test makes the node's first user, built-in users are refused with 503.
        assert statuses <= {401, 503}
        return statuses == {401}

    until(is_refused)


def test_the_transport_port_needs_the_nodes_own_key(local_node):
    (about,) = ask(local_node.login_url, "GET", "/_nodes/transport").json()["nodes"].values()
    host, port = about["transport"]["publish_address"].split(":")
    assert host == "127.0.0.1"
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with (
        socket.create_connection((host, int(port)), timeout=20) as plain,
        pytest.raises(ssl.SSLError, match="CERTIFICATE"),
    ):
        context.wrap_socket(plain).recv(1)


def test_only_the_owner_can_read_the_password_the_key_and_the_data(local_node):
    home = shared_node().settings.home
    private = [home, *(path for path in home.iterdir() if path.suffix != ".lock")]
    assert len(private) == 5
    assert [path for path in private if path.stat().st_mode & 0o077] == []
    family = [local_node.process(), *local_node.process().children(recursive=True)]
    shown = [(home / "node.log").read_text(), repr(local_node), *(f"{p.cmdline()} {p.environ()}" for p in family)]  # fmt: skip
    assert not any(local_node.password in text for text in shown)


def test_the_root_route_needs_the_privilege_to_monitor(local_node):
    assert ask(local_node.login_url, "GET", "/").json()["version"]["number"] == install.VERSION
    assert ask(local_node.login_url, "HEAD", "/").status == 200
    ask(local_node.login_url, "PUT", "/_security/user/no_role", {"password": "no-role", "roles": []})  # fmt: skip
    assert ask(local_node.url.replace("//", "//no_role:no-role@"), "GET", "/").status == 403


@pytest.mark.parametrize(
    ("part", "refused"),
    [
        ({"filter": [{"type": "asciifolding", "preserve_original": True}]}, "preserve_original"),
        ({"filter": [{"type": "cjk_bigram", "output_unigrams": True}]}, "output_unigrams"),
        ({"filter": [{"type": "stemmer", "language": "german"}]}, "german"),
        ({"filter": [{"type": "keyword_marker", "keywords": ["a"]}]}, "keywords"),
        ({"filter": [{"type": "word_delimiter_graph", "type_table": ["$ => ALPHA"]}]}, "$ => ALPHA"),
        ({"char_filter": [{"type": "mapping", "mappings": ["a => \\u0020"]}]}, "a => \\u0020"),
        ({"char_filter": [{"type": "pattern_replace", "pattern": "a", "flags": "DOTALL"}]}, "flags"),
        ({"tokenizer": {"type": "char_group", "tokenize_on_chars": ["digit"]}}, "digit"),
    ],
)  # fmt: skip
def test_the_plugin_refuses_what_it_does_not_implement(local_node, part, refused):
    reply = ask(local_node.login_url, "POST", "/_analyze", {"text": "a", "tokenizer": "standard"} | part)  # fmt: skip
    assert reply.status == 400
    assert f"does not implement [{refused}]" in reply.json()["error"]["reason"]


def test_a_failed_download_names_the_cause_and_the_next_run_recovers(tmp_path, monkeypatch):
    real = install.install_server(load_settings(), SILENT)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as files:
        files.writestr("server/plugins/", "")
        for jar in real.home.glob("lib/*.jar"):
            files.write(jar, f"server/lib/{jar.name}")
    archive = buffer.getvalue()
    monkeypatch.setattr(install, "SHA256", hashlib.sha256(archive).hexdigest())
    monkeypatch.setattr("papersearch.http.client.FIRST_WAIT", 0)
    cut_short = [b"HTTP/1.1 200 OK\r\nContent-Length: 9000\r\n\r\n", archive[:100]]
    with closing(WebServer()) as mirror:
        environ = {"PAPERSEARCH_CACHE": str(tmp_path), "PAPERSEARCH_MAVEN_MIRROR": f"{mirror.url}/m2/"}  # fmt: skip
        settings = replace(load_settings(environ), conda_channel=(tmp_path / "none").as_uri())
        for answer, cause in (
            (Answer(status=404), "status 404(?s:.*)PAPERSEARCH_MAVEN_MIRROR"),
            (cut_short, "broke off"),
            (Answer("<p>Log in to this network</p>"), "SHA-256"),
            (Answer(archive), "Could not download openjdk(?s:.*)PAPERSEARCH_CONDA_CHANNEL"),
        ):
            mirror.answer_in_turn(answer)
            with pytest.raises(PapersearchError, match=cause):
                install.install_server(settings, SILENT)
        assert mirror.asked[-1].path == f"/m2/{install.ARTIFACT}"
    (tmp_path / "openjdk-25").symlink_to(real.jdk.parents[1])
    plugin = install.install_server(settings, SILENT).home / "plugins" / "papersearch"
    with zipfile.ZipFile(plugin / "papersearch.jar") as jar:
        assert "papersearch/LocalNodePlugin.class" in jar.namelist()


def test_the_home_of_an_earlier_release_moves_over(site):
    site.add(FULL, LAUNDRY)
    del site.environ["ELASTICSEARCH_URL"]
    home = site.settings.home
    old = home / "node"
    for name in ("config/opensearch.yml", "data/nodes/0/segments"):
        (old / name).parent.mkdir(parents=True)
        (old / name).touch()
    with subprocess.Popen([sys.executable, "-c", "input()", f"-Epath.logs={old / 'logs'}"], stdin=-1) as running:  # fmt: skip
        (home / "node.json").write_text(json.dumps({"pid": running.pid, "url": "http://127.0.0.1:1", "folder": str(old)}))  # fmt: skip
        try:
            started = site.cli("node", "start")
            assert running.poll() is not None and not old.exists()
            url = started.stdout.strip()
            assert ask(url, "GET", f"/{site.settings.index}/_count").json()["count"] == 2
            shown = started.stderr + site.cli("doctor").output
            assert LocalNode(site.settings).state().password not in shown
            family = psutil.Process(LocalNode(site.settings).state().pid).children(recursive=True)
        finally:
            site.cli("node", "stop")
    assert psutil.wait_procs(family, timeout=10)[1] == []


def test_a_folder_that_only_has_the_old_nodes_name_is_not_taken_for_it(tmp_path):
    (tmp_path / "node" / "config").mkdir(parents=True)
    assert not has_old_node(load_settings({"PAPERSEARCH_HOME": str(tmp_path)}))
