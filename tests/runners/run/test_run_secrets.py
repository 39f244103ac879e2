"""No key is stored, printed or sent astray. Every connection is to 127.0.0.1, where a proxy plays other hosts."""

import json
import os
from pathlib import Path
from urllib.parse import quote

import pytest
from command_line import json_lines, shell_fixture  # noqa: F401
from quus.runners.run.credentials import redacted, without_secrets
from quus.runners.run.models.endpoint import Endpoint
from servers import scripted_server
from test_run import adds, arguments, stored, sums

KEY = "Zq7/vR2+mX9wLp4Tn8Kd"
ELSEWHERE = "http://models.invalid/v1"
COMMANDS = {"run": ["run", "in.jsonl"], "hunt": ["hunt", "addition", "--style", "direct", "--budget", "10"]}


@pytest.fixture(autouse=True)
def clean_environment(shell, monkeypatch):
    for name in list(os.environ):
        if name.startswith("OPENAI_") or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    shell.write("in.jsonl", sums(3))


@pytest.fixture
def proxy(monkeypatch):
    with scripted_server(adds) as server:
        monkeypatch.setenv("ALL_PROXY", server.url.removesuffix("/v1"))
        yield server


def ask(shell, url, *options, command="run"):
    return shell.run(
        *COMMANDS[command], "--model", "m", "--base-url", url, "-o", "out.jsonl", "--retries", "0", *options
    )


def assert_no_trace(result):
    written = "".join(path.read_text() for path in Path().iterdir() if path.is_file())
    # A hunt's account is wrapped.
    everything = "".join((result.out + result.err + written).split())
    assert KEY[8:16] not in everything


@pytest.mark.parametrize(
    "secret",
    [
        *({name: KEY} for name in ("api_key", "apiKey", "API-KEY", "x-goog-api-key", "key", "token", "hf_token")),
        *({name: KEY} for name in ("accesstoken", "password", "client_secret", "Authorization", "auth", "Cookie")),
        *({name: KEY} for name in ("aws_access_key_id", "aws_session_token", "azure_ad_token", "subscription_key")),
        {"password": 12345678},
        {"vertex_credentials": {"anything": KEY}},
        {"api_keys": ["one", KEY]},
        {"extra_headers": {"X-Acme": KEY}},
        {"headers": [{"name": "X-Acme", "value": KEY}]},
        {"extra_body": {"fallbacks": [{"litellm_params": {"api_key": KEY}}]}},
        {"mine": f"Bearer {KEY}"},
        {"mine": ["sk-proj-0123456789abcdef"]},
        {"mine": json.dumps({"api_key": KEY})},
    ],
    ids=str,
)
def test_a_secret_is_no_setting(secret):
    assert without_secrets(secret) is None
    assert without_secrets({"top_k": 2, **secret}) == {"top_k": 2}


def test_an_address_keeps_only_its_host():
    for address in (f"https://me:{KEY}@a.invalid/v1", f"https://a.invalid/v1?key={KEY}", f"https://a.invalid/{KEY}/v1"):
        assert without_secrets({"api_base": address}) == {"api_base": "https://a.invalid"}


def test_settings_are_kept_whole():
    settings = {
        "max_tokens": 9,
        "min_tokens": 1,
        "stop_token_ids": [2],
        "eos_token": "</s>",
        "skip_special_tokens": False,
        "temperature": None,
        "stop": [],
        "logit_bias": {"42": -100},
        "thinking": {"budget_tokens": 1024},
        "bad_words": ["bearer", "keys"],
        "author": "me",
        "provider": {"order": ["a", None]},
        "metadata": {},
        "guided_json": {"properties": {"key": {"type": "string"}}},
    }
    assert without_secrets(settings) == settings


@pytest.mark.parametrize("echo", [KEY, json.dumps(KEY).replace("/", r"\/"), quote(KEY, safe=""), f"{KEY[:17]}..."])
def test_an_echo_is_hidden_however_it_is_spelled(echo):
    assert redacted(f"bad key {echo} here", [KEY, "", "e"]).replace('"', "").replace(".", "") == "bad key [key] here"


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("status", [200, 400, 401, 404])
@pytest.mark.parametrize("place", ["environment", "header", "request", "path"])
def test_a_secret_reaches_its_server_and_nothing_else(shell, monkeypatch, command, status, place):
    def echo(prompt):
        return (
            adds(prompt) if len(server.prompts) == 1 else (status, {"error": [server.received[-1], server.bodies[-1]]})
        )

    options = ["--concurrency", "1"]
    if place == "environment":
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
    if place == "header":
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Acme: {KEY}")
    if place == "request":
        options += ["--request", json.dumps({"extra": {"api_key": KEY}})]
    monkeypatch.setattr("quus.runners.run.models.client._LONGEST_ERROR", 2000)
    with scripted_server(echo) as server:
        url = server.url.replace("/v1", f"/{quote(KEY, safe='')}/v1") if place == "path" else server.url
        result = ask(shell, url, *options, command=command)
    if place == "header" and "x-acme" not in map(str.lower, server.received[0][1]):
        pytest.skip("this version of the client reads no headers from the environment")
    assert KEY[8:16] in str([server.received[0], server.bodies[0]])
    assert "[key]" in result.err + Path("out.jsonl").read_text()
    assert_no_trace(result)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    "address",
    ["http://me:{key}@{host}/v1", "http://{key}@{host}", "http://{host}/v1?key={key}", "http://{host}/v1#{key}"],
)
def test_an_address_with_a_password_or_a_query_is_refused_and_not_repeated(shell, command, address):
    with scripted_server(adds) as server:
        result = ask(shell, address.format(key=KEY[4:], host=server.url.split("/")[2]), command=command)
    assert (result.status, "--api-key-env" in result.err, server.prompts) == (2, True, [])
    assert_no_trace(result)


def test_a_key_in_the_wrong_option_is_not_repeated(shell):
    with scripted_server(adds) as server:
        results = [ask(shell, server.url, *options) for options in (["--api-key", KEY], ["--request", f"{{{KEY}"])]
        results.append(shell.run("run", "in.jsonl", "--model", f"{server.url}?key={KEY}", "-o", "out.jsonl"))
    assert ([result.status for result in results], server.prompts) == ([2] * 3, [])
    for result in results:
        assert_no_trace(result)


@pytest.mark.parametrize(
    ("environment", "fields", "message"),
    [
        ({"ALL_PROXY": f"ftp://me:{KEY[4:]}@127.0.0.1"}, "{}", "cannot connect to"),
        ({}, '{"top_k": NaN}', "cannot be sent"),
    ],
)
def test_a_request_that_cannot_be_made_gets_a_message(shell, monkeypatch, environment, fields, message):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    with scripted_server(adds) as server:
        result = ask(shell, server.url, "--request", fields)
    assert (result.status, message in result.err, server.prompts) == (2, True, [])
    assert_no_trace(result)


def test_going_on_does_not_depend_on_the_key(shell):
    with scripted_server(adds) as server:
        for limit, secret in enumerate(({"api_key": KEY}, {"api_key": "a new one"}, {}), 1):
            result = ask(shell, server.url, "--limit", str(limit), "--request", json.dumps({"top_k": 2, **secret}))
            assert result.status == 0
    assert [body.get("api_key") for body in server.bodies] == [KEY, "a new one", None]


@pytest.fixture
def earlier_run(shell):
    """As versions that stored all of `--request` left it, with one failed request."""
    with scripted_server(adds) as server:
        shell.run(*arguments(server, "in.jsonl", "--request", '{"top_k": 2}'))
    audits = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    for audit in audits:
        audit["extra"]["run"]["request"]["api_key"] = KEY
    audits[2] |= {"response": None, "verdict": "invalid", "reason": "no_response", "note": f"HTTP 400: {KEY}"}
    audits[2] |= {"correct": None, "steps": []}
    shell.write("out.jsonl", json_lines(*audits))


def test_an_earlier_run_goes_on_and_loses_its_key(shell, earlier_run):
    with scripted_server(adds) as server:
        refused = ask(shell, server.url, "--request", '{"top_k": 3}')
        result = ask(shell, server.url, "--request", '{"top_k": 2, "api_key": "a new one"}')
    assert (refused.status, 'request was {"top_k": 2}, not' in refused.err) == (2, True)
    assert (result.status, len(server.prompts), [audit["correct"] for audit in stored()]) == (0, 1, [True] * 3)
    assert_no_trace(result)


@pytest.mark.parametrize("command", ["audit -o made.jsonl", "show"])
def test_what_is_made_from_an_earlier_run_lacks_its_key(shell, earlier_run, command):
    result = shell.run(*command.split(), "out.jsonl")
    Path("out.jsonl").unlink()
    assert "HTTP 400: [key]" in result.out + result.err + "".join(path.read_text() for path in Path().glob("made.*"))
    assert_no_trace(result)


@pytest.mark.parametrize(
    ("url", "gets_key"),
    [
        *((f"http://{host}:8000/v1", True) for host in ("localhost", "LOCALHOST", "127.0.0.1", "127.8.9.1", "[::1]")),
        ("http://0.0.0.0:8000/v1", True),
        ("https://api.openai.com/v1", True),
        ("https://eu.api.openai.com/v1/chat/completions", True),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com.invalid/v1", False),
        ("https://myapi.openai.com/v1", False),
        ("https://a.invalid/api.openai.com/v1", False),
        ("http://localhost.invalid/v1", False),
        ("http://127.0.0.1.invalid/v1", False),
        ("http://192.0.2.1:8000/v1", False),
        ("https://gateway.invalid/openai", True),
        ("https://GATEWAY.invalid:443/openai/v1/", True),
        ("https://gateway.invalid/openai-like", False),
        ("https://gateway.invalid/another", False),
        ("https://gateway.invalid:8443/openai", False),
        ("http://gateway.invalid/openai", False),
    ],
)
def test_which_hosts_get_the_default_key(monkeypatch, url, gets_key):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", "https://gateway.invalid/openai/")
    assert Endpoint(url, None).key == (KEY if gets_key else "")
    assert Endpoint(url, "OPENAI_API_KEY").key == KEY


@pytest.fixture
def openai_account(monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "WEBHOOK_SECRET"):
        monkeypatch.setenv(f"OPENAI_{name}", f"private-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Acme: private-header")


@pytest.mark.parametrize("command", COMMANDS)
def test_another_host_gets_nothing_of_the_openai_account(shell, proxy, openai_account, monkeypatch, command):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Acme: private-header\nAuthorization: Bearer private-other")
    assert ask(shell, ELSEWHERE, command=command).status == 0
    assert (proxy.received[0][0], set(proxy.keys)) == (f"{ELSEWHERE}/chat/completions", {None})
    assert "private" not in str(proxy.received)


def test_another_host_gets_the_key_that_is_named_and_no_more(shell, proxy, openai_account, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    assert ask(shell, ELSEWHERE, "--api-key-env", "MY_KEY").status == 0
    assert (set(proxy.keys), "private" in str(proxy.received)) == ({f"Bearer {KEY}"}, False)


def test_the_accounts_own_address_gets_its_key_and_headers(shell, proxy, openai_account, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", ELSEWHERE)
    assert ask(shell, ELSEWHERE).status == 0
    assert (set(proxy.keys), "private-ORG_ID" in str(proxy.received)) == ({"Bearer private-API_KEY"}, True)


def test_a_key_for_this_machine_does_not_pass_through_a_proxy(shell, proxy, openai_account):
    with scripted_server(adds) as server:
        assert ask(shell, server.url).status == 0
    assert (set(server.keys), proxy.keys) == ({"Bearer private-API_KEY"}, [])


def test_a_401_says_how_to_name_a_key(shell, proxy, openai_account):
    proxy.script = lambda prompt: (401, {"error": "no key"})
    result = ask(shell, ELSEWHERE)
    assert result.status == 2
    assert "no key was sent, since OPENAI_API_KEY goes only to" in result.err
    assert "--api-key-env NAME" in result.err


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_to_another_server_is_not_followed(shell, status):
    with (
        scripted_server(adds) as other,
        scripted_server(lambda prompt: (status, {}, {"Location": f"{other.url}?key={KEY}"})) as server,
    ):
        result = ask(shell, server.url, "--request", json.dumps({"api_key": KEY}))
    assert (result.status, other.received) == (2, [])
    assert f"it redirects to {other.url.removesuffix('/v1')};" in result.err
    assert_no_trace(result)


def test_a_redirect_within_the_server_is_followed(shell, openai_account):
    def script(prompt):
        return adds(prompt) if server.received[-1][0] == "/moved" else (307, {}, {"Location": "/moved"})

    with scripted_server(script) as server:
        assert ask(shell, server.url, "--concurrency", "1").status == 0
    assert server.keys == ["Bearer private-API_KEY"] * 6
