import threading
import time

from papersearch import traffic


def test_work_rests_while_searches_go_on_but_never_stops(tmp_path):
    (tmp_path / "locks").mkdir()
    done = threading.Event()

    def seconds():
        started = time.monotonic()
        assert len(list(traffic.yielding(tmp_path, (time.sleep(0.02) for _ in range(4))))) == 4
        return time.monotonic() - started

    def search():
        while not done.wait(0.005):
            traffic.note_search(tmp_path)

    alone = seconds()
    threading.Thread(target=search).start()
    busy = seconds()
    done.set()
    assert busy > 3 * alone
