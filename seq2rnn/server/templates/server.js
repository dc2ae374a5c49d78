// Talks to the server, and says so when it is gone or wants a key.

import { byId } from "./dom.js";
import { lasting } from "./storage.js";

const RETRY_MS = 1000;
const PATIENCE_MS = 60_000;

/** It sends "retry" when the server is back or a key is given, and "ready" once that has worked. */
export const connection = new EventTarget();

/** What `/frontend/settings` last said. */
export const settings = {};

/** A failure that a notice at the top of the page already explains. */
export class Unavailable extends Error {}

export const get = (route) => call(route, { signal: AbortSignal.timeout(PATIENCE_MS) });

export function post(route, direction, fields, method = "POST") {
  return call(route, {
    method,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...fields, ...commonFields(direction) }),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
}

export function upload(route, direction, fields, signal) {
  const body = new FormData();
  for (const field of Object.entries({ ...commonFields(direction), ...fields })) body.append(...field);
  return call(route, { method: "POST", body, signal });
}

export const fetchFile = (address, signal) => call(address, { signal }, "blob");

function commonFields({ source, target }) {
  return { source: source.code, target: target.code, api_key: lasting.read("key", "") };
}

async function call(route, options, kind = "json") {
  let response, answer;
  try {
    response = await fetch(route, options);
    answer = await response[response.ok ? kind : "json"]();
  } catch (error) {
    if (error.name === "AbortError") throw error;
    if (response?.status === 413) throw new Error("It is too large for this server.");
    waitForServer();
    throw new Unavailable("The server is not answering.");
  }
  if (response.status === 403 && answer.error.includes("API key")) {
    askForKey();
    throw new Unavailable("The server needs its key.");
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status, remedy: answer.remedy });
  return answer;
}

async function waitForServer() {
  if (!byId("gone").hidden) return;
  byId("gone").hidden = false;
  do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  while (!(await get("health").catch(() => null)));
  byId("gone").hidden = true;
  connection.dispatchEvent(new Event("retry"));
}

function askForKey() {
  byId("key-request").textContent = lasting.read("key", "")
    ? "That key is not right. Ask the person who runs this server."
    : "This server needs a key. Ask the person who runs it.";
  byId("key-form").hidden = false;
}

byId("key-form").addEventListener("submit", (event) => {
  event.preventDefault();
  lasting.write("key", byId("key").value.trim());
  event.target.reset();
  event.target.hidden = true;
  byId("source").focus();
  connection.dispatchEvent(new Event("retry"));
});
