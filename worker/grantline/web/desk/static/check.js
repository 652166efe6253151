// The page of funding tags: the check's findings on a file, and that file with its tags completed.

import { banner, byId, counted, element, fill } from "./dom.js";
import { onFiles, send } from "./files.js";
import { remedy } from "./server.js";

const KINDS = {
  untagged: "Not tagged",
  "not-in-text": "Not in the text",
  "several-numbers": "Several numbers",
  "other-funder": "Another funder",
  "missing-id": "No funder id",
  "retired-id": "Retired id",
  "wrong-id": "Wrong id",
};

const report = byId("report");

async function attempt(action) {
  banner(null);
  document.body.classList.add("busy");
  try {
    await action();
  } catch (failure) {
    banner(failure.message, failure.mayPass && remedy(failure, () => attempt(action)));
  } finally {
    document.body.classList.remove("busy");
  }
}

async function check(file) {
  const progress = element("progress", { "aria-label": `Checking ${file.name}` });
  fill(report, element("div", { class: "card stack" }, element("h2", {}, `Checking ${file.name}…`), progress));
  const reply = await send("/api/check", { to: "json" }, file, progress).finally(() => fill(report));
  const articles = (await reply.text()).split("\n").filter(Boolean).map((line) => JSON.parse(line));
  const count = articles.flatMap((article) => article.findings).length;
  const saving = (label, path, query, name) => element("button", { click: () => attempt(() => save(path, query, file, name)) }, label);
  const summary = element(
    "div",
    { class: "heading" },
    element("h2", {}, `${file.name}: ${counted(count, "finding")} in ${counted(articles.length, "article")}`),
    element(
      "div",
      { class: "row" },
      saving("Download the findings", "/api/check", { to: "csv" }, `${file.name}-findings.csv`),
      saving("Download it tagged", "/api/tag", {}, `tagged-${file.name}`),
    ),
  );
  fill(report, summary, articles.map(articleNode));
}

function articleNode({ article_id, findings }) {
  const rows = findings.map(({ kind, number, funder, detail }) =>
    element(
      "tr",
      {},
      element("td", { class: "kind" }, element("span", { class: "badge review" }, KINDS[kind] ?? kind)),
      element("td", { class: "third" }, number && element("code", {}, number), funder && element("small", {}, funder)),
      element("td", {}, detail[0].toUpperCase() + detail.slice(1)),
    ),
  );
  const head = element("tr", {}, ["Finding", "Grant", "Detail"].map((heading) => element("th", {}, heading)));
  const body = rows.length ? element("table", {}, head, rows) : element("p", { class: "muted" }, "The tags agree with the text.");
  return element("section", { class: "card" }, element("h2", {}, article_id), body);
}

async function save(path, query, file, name) {
  const href = URL.createObjectURL(await send(path, query, file, {}));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

onFiles(([file]) => attempt(() => check(file)));
