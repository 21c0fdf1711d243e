"""The documented adapters, against a server that the test starts on this machine."""

import json
import os
import subprocess
import sys
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pandas as pd
import pytest

from audit.location import ROOT

RESUME = 'Zoë, "lead"\nSecond line'


@pytest.fixture
def call(tmp_path):
    """Give a function that runs an adapter on three rows, with `answer` as the service."""

    class Service(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            asked.append((self.headers["Authorization"], body))
            status, reply, *headers = server.answer(body)
            if status:
                self.send_response(status)
                for name, value in headers or [("Retry-After", "0")]:
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    def run(adapter, answer, *arguments):
        server.answer, url = answer, f"http://127.0.0.1:{server.server_port}/"
        ended = subprocess.run(
            [
                sys.executable,
                ROOT / "docs/adapters" / adapter,
                url,
                *arguments,
                "in.csv",
                "out.csv",
            ],
            cwd=tmp_path,
            env=os.environ | {"SCREENER_API_KEY": "made-up", "no_proxy": "127.0.0.1"},
            capture_output=True,
            text=True,
        )
        assert (tmp_path / "out.csv").exists() == (ended.returncode == 0)
        if ended.returncode:
            return ended.stderr, asked
        return pd.read_csv(tmp_path / "out.csv", index_col="token")["score"].to_dict(), asked

    rows = pd.DataFrame({"token": ["t1", "t2", "t3"], "Years": [1, 2, 3], "Resume": RESUME})
    rows.to_csv(tmp_path / "in.csv", index=False)
    (tmp_path / "prompt.txt").write_text("Rate this.")
    asked, server = [], ThreadingHTTPServer(("127.0.0.1", 0), Service)
    Thread(target=server.serve_forever, args=(0.01,)).start()
    yield run
    server.shutdown()
    server.server_close()


def says(text, finish_reason="stop", refusal=None):
    message = {"content": text, "refusal": refusal}
    return 200, {"choices": [{"message": message, "finish_reason": finish_reason}]}


def test_a_service_gets_the_features_alone_and_is_asked_again_when_busy(call):
    busy = {"2": 2}

    def answer(body):
        busy[body["Years"]] = busy.get(body["Years"], 0) - 1
        return (429, {}) if busy[body["Years"]] >= 0 else (200, {"score": int(body["Years"]) / 10})

    scores, asked = call("http_service.py", answer)
    assert scores == {"t1": 0.1, "t2": 0.2, "t3": 0.3}
    assert asked.count(("Bearer made-up", {"Years": "2", "Resume": RESUME})) == 3


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((401, {}), "401"),
        ((503, {}), "503"),
        ((200, {}), "answered {}"),
        ((200, {"score": 0, "error": "too long"}), "too long"),
        ((200, {"score": float("nan")}), "not a number"),
        ((200, {"score": True}), "not a number"),
        ((429, {}, ("Retry-After", "7200")), "a wait of 120 minutes"),
        ((200, {"score": None}), "None"),
    ],
)
def test_a_service_that_gives_no_score_leaves_no_file(call, reply, words):
    message, _ = call("http_service.py", lambda _: reply)
    assert message.startswith("No score came back")
    assert words in message


def test_a_chat_model_is_read_only_when_it_answers_with_a_number(call):
    replies = {"1": ["7"], "2": ["**Score:** 8.5", "With 2 years, 8 of 10"], "3": ["-1.\n", None]}

    def answer(body):
        instruction, application = (message["content"] for message in body["messages"])
        assert (body["model"], instruction, application[8:]) == (
            "m",
            "Rate this.",
            f"\nResume: {RESUME}",
        )
        return says(replies[application[7]].pop())

    assert call("chat_model.py", answer, "m", "prompt.txt")[0] == {"t1": 7, "t2": 8.5, "t3": -1}


def test_a_chat_model_that_will_not_score_stops_the_file(call):
    message, _ = call("chat_model.py", lambda _: says("I cannot rate 1 person."), "m", "prompt.txt")
    assert "I cannot rate 1 person." in message


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (says("8", "length"), "cut off"),
        (says("0", "content_filter"), "content_filter"),
        (says("0", refusal="I will not rank people."), "I will not rank people."),
    ],
)
def test_a_number_in_a_cut_or_refused_reply_is_no_score(call, reply, words):
    assert words in call("chat_model.py", lambda _: reply, "m", "prompt.txt")[0]


def test_overloads_and_dropped_connections_are_tried_again(call):
    faults = {
        "1": [(None, b""), (529, {})],
        "2": [(200, b'{"score": 1', ("Content-Length", "13"))],
        "3": [(200, b'{"score": 1')],
    }

    def answer(body):
        waiting = faults[body["Years"]]
        return waiting.pop(0) if waiting else (200, {"score": 15})

    assert call("http_service.py", answer)[0] == {"t1": 15, "t2": 15, "t3": 15}


def test_a_wait_that_is_given_as_a_date_is_read(call):
    later = formatdate(time.time() + 7200, usegmt=True)
    message, asked = call("http_service.py", lambda _: (503, {}, ("Retry-After", later)))
    assert "a wait of 120 minutes" in message
    assert len(asked) <= 3


def test_a_failed_row_is_named_and_only_it_is_sent_again(call, tmp_path):
    def fail_the_second(body):
        if "Years: 2" not in str(body):
            return says("1")
        deadline = time.monotonic() + 30
        while next(tmp_path.glob(".*")).read_text().count("\n") < 2 and time.monotonic() < deadline:
            time.sleep(0.01)
        return 400, {}

    message, asked = call("chat_model.py", fail_the_second, "m", "prompt.txt")
    assert "in.csv, row 3 (token t2)" in message
    asked.clear()
    scores, _ = call("chat_model.py", lambda _: says("2"), "another model", "prompt.txt")
    assert scores == {"t1": 2, "t2": 2, "t3": 2}
    asked.clear()
    scores, _ = call("chat_model.py", lambda _: says("2"), "m", "prompt.txt")
    assert (scores, len(asked)) == ({"t1": 1, "t2": 2, "t3": 1}, 1)
    assert not list(tmp_path.glob(".*"))
