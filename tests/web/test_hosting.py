"""Swagger's pages, and the whole site framed by another behind HTTPS, as on a Space."""

import json
import shutil
import subprocess

import pytest
import requests

from daywork.core.registry import env_names
from support.episodes import actions_of
from support.processes import eventually, free_port
from web.visitor import at_step, button, expect, has_grade, play

pytestmark = pytest.mark.browser

PROXY = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  uwsgi_temp_path temp; scgi_temp_path temp;
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate cert.pem; ssl_certificate_key key.pem;
    location = /space {{
      default_type text/html;
      return 200 '<!doctype html><link rel="icon" href="data:,">
        <iframe src="https://127.0.0.1:{port}/web?__theme=light" width="1400" height="950"
          sandbox="allow-scripts allow-same-origin allow-forms"></iframe>';
    }}
    location / {{
      proxy_pass {url};
      proxy_http_version 1.1;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection $http_connection;
      proxy_set_header X-Forwarded-Proto https;
    }}
  }}
}}
"""
SELF_SIGNED = (
    "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"
)


@pytest.fixture
def space_port(url, tmp_path):
    if not shutil.which("nginx"):
        pytest.skip("nginx is not on PATH")
    port = free_port()
    subprocess.run(SELF_SIGNED.split(), cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / "nginx.conf").write_text(PROXY.format(port=port, url=url))
    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            eventually((tmp_path / "nginx.pid").exists)
            yield port
        finally:
            proxy.terminate()


def try_it_out(page, path):
    """Sends the example as it stands, and returns the reply that Swagger shows."""
    operation = page.locator(".opblock-post").filter(has=page.locator(f'[data-path="{path}"]'))
    operation.locator(".opblock-summary-control").click()
    button(operation, "Try it out").click()
    button(operation, "Execute").click()
    reply = operation.locator(".live-responses-table .response")
    expect(reply.locator(".response-col_status")).to_have_text("200")
    return json.loads(reply.locator(".highlight-code pre").inner_text())


def reset_and_step(page):
    assert try_it_out(page, "/reset")["observation"]["step_count"] == 0
    seen = try_it_out(page, "/step")["observation"]
    assert (seen["step_count"], seen["error"]) == (1, None)


@pytest.mark.parametrize("site", ["", *(f"/{env}" for env in env_names())])
def test_swagger_resets_and_steps(page, url, site):
    page.goto(f"{url}{site}/docs")
    reset_and_step(page)


def test_two_swagger_tabs_play_apart_across_reloads_and_free_their_sessions(new_context, url):
    context = new_context()
    tabs, sessions = [context.new_page(), context.new_page()], []
    for tab in tabs:
        tab.bring_to_front()
        tab.goto(f"{url}/focus/docs")
        sessions.append(try_it_out(tab, "/reset")["session_id"])
    tabs[0].bring_to_front()
    tabs[0].evaluate("history.replaceState(null, '', location.pathname)")
    tabs[0].reload()
    for tab in tabs:
        tab.bring_to_front()
        assert try_it_out(tab, "/step")["observation"]["step_count"] == 1
    tabs[0].bring_to_front()
    try_it_out(tabs[0], "/reset")
    states = [requests.get(f"{url}/focus/state", params={"session_id": each}) for each in sessions]
    assert [state.ok for state in states] == [False, True]


def test_it_works_in_another_sites_frame_behind_https(new_context, space_port):
    page = new_context(ignore_https_errors=True).new_page()
    page.goto(f"https://localhost:{space_port}/space")
    frame = page.frame_locator("iframe")
    expect(frame.locator(".snippet pre")).to_contain_text(f'"https://127.0.0.1:{space_port}"')
    frame.get_by_role("link", name="task_easy").click()
    at_step(frame, 0)
    play(frame, "scheduling", actions_of("scheduling", "task_easy", seed=42))
    has_grade(frame, "Passed")
    frame.get_by_role("link", name="Swagger").click()
    reset_and_step(frame)
