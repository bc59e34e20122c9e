// Starts Swagger UI on the OpenAPI document beside the page.

import { acrossReloads } from "./storage.js";

const NEEDS_SESSION = /\/(step|state|grader|session|mcp)$/;

// All tabs share the session's cookie, so each names the session of its own last reset.
let sessionId = acrossReloads("session", () => sessionId);

function nameSession(request) {
  // Before a reset, the cookie would name another tab's. Only MCP's other methods need no session.
  const isFree = request.url.endsWith("/mcp") && !request.body?.includes("tools/call");
  const named = sessionId ?? (isFree ? null : "none");
  if (named && NEEDS_SESSION.test(request.url)) request.url += `?session_id=${named}`;
  return request;
}

async function noteSession(response) {
  const [old, started] = [sessionId, response.body?.session_id];
  sessionId = started ?? old;
  if (old && old !== sessionId) {
    await fetch(`session?session_id=${old}`, { method: "DELETE" }).catch(reportError);
  }
  return response;
}

const dark = matchMedia("(prefers-color-scheme: dark)").matches;
document.documentElement.classList.toggle("dark-mode", dark);

SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#swagger",
  deepLinking: true,
  validatorUrl: null,
  requestInterceptor: nameSession,
  responseInterceptor: noteSession,
});
