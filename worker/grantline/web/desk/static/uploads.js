// The page of uploads: files are sent one after another, and a single one leads on to its own page.

import { byId, counted, element, fill } from "./dom.js";
import { onFiles, send } from "./files.js";
import { remedy } from "./server.js";

const transfers = byId("transfers");
let turn = Promise.resolve();
let unsent = 0;

function enqueue(file, labels, status) {
  const progress = element("progress", { value: 0, "aria-label": `Sending ${file.name}` });
  fill(status, progress).className = "";
  unsent += 1;
  turn = turn.then(async () => {
    try {
      const reply = await send("/api/submissions", labels, file, progress).finally(() => (unsent -= 1));
      const { submission_id, article_ids, refused } = JSON.parse(await reply.text());
      const outcome = `${counted(article_ids.length, "article")} sent${refused.length ? `, ${refused.length} refused` : ""}`;
      fill(status, element("a", { href: `/uploads/${submission_id}` }, outcome));
      if (transfers.children.length === 1) location.assign(`/uploads/${submission_id}`);
    } catch (failure) {
      fill(status, failure.message, " ", failure.mayPass && remedy(failure, () => enqueue(file, labels, status)));
      status.className = "failed";
    }
  });
}

onFiles((files) => {
  const labels = Object.fromEntries(new FormData(byId("labels")));
  transfers.hidden = false;
  byId("no-uploads")?.remove();
  for (const file of files) {
    const status = element("div");
    transfers.append(element("li", {}, element("strong", {}, file.name), status));
    enqueue(file, labels, status);
  }
});

byId("labels").addEventListener("submit", (event) => event.preventDefault());
addEventListener("beforeunload", (event) => unsent && event.preventDefault());
