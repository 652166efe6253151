// Keeps an upload's page up to date while some of its articles wait for a worker.

import { banner, byId } from "./dom.js";

const PAUSE_MS = 1000;

const isWaiting = () => byId("live").dataset.waiting !== "0";

function refresh() {
  const request = new XMLHttpRequest();
  const started = Date.now();
  request.open("GET", location.href);
  request.responseType = "document";
  request.addEventListener("loadend", () => {
    const fresh = request.response?.getElementById("live");
    if (request.responseURL.includes("/login?")) return location.reload();
    banner(!fresh && "The server cannot be reached. The articles are safe, and this page will catch up.");
    if (fresh && !fresh.isEqualNode(byId("live"))) byId("live").replaceWith(fresh);
    // A large upload takes the server longer to sum up, and is asked after less often.
    if (isWaiting()) setTimeout(refresh, PAUSE_MS + 4 * (Date.now() - started));
  });
  request.send();
}

if (isWaiting()) setTimeout(refresh, PAUSE_MS / 2);
