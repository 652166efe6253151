// Calls to the server, and the words for what can go wrong with them.

import { element } from "./dom.js";

const PATIENCE_MS = 20_000;

export const csrfHeader = { "X-CSRF-Token": document.querySelector("meta[name=csrf-token]").content };

/** A call that failed. Its status is 0 if no reply came. */
export class Failure extends Error {
  constructor(status, problem) {
    super(explain(status, problem));
    this.status = status;
    this.mayPass = status === 0 || status === 401 || status >= 500;
  }
}

function explain(status, problem) {
  if (status === 0) return "The server cannot be reached.";
  if (status === 401) return "Your sign-in has lapsed.";
  const detail = problem?.detail ?? `The server answered ${status}`;
  return `${detail[0].toUpperCase()}${detail.slice(1).replace(/\.$/, "")}. ${problem?.cure ?? ""}`.trim();
}

export async function call(method, path, body) {
  const request = { method, headers: { ...csrfHeader, "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const reply = await fetch(path, { ...request, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  const content = await reply?.json().catch(() => undefined);
  if (reply?.ok && content !== undefined) return content;
  throw new Failure(reply && !reply.ok ? reply.status : 0, content);
}

/** The way out of a failure: to sign in and come back to `place`, or to try again. */
export function remedy(failure, retry, place = location.pathname + location.search) {
  if (failure.status !== 401) return element("button", { type: "button", click: retry }, "Try again");
  return element("a", { class: "button", href: `/login?${new URLSearchParams({ next: place })}` }, "Sign in again");
}
