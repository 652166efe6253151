// What every page does: "/" goes to the search, times are local, and a page that is on its way shows it.

import { byId } from "./dom.js";
import { bindKeys } from "./keys.js";

const localTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

for (const time of document.querySelectorAll("time")) time.textContent = localTime.format(new Date(time.dateTime));

bindKeys({ "/": () => byId("search")?.select() });

document.addEventListener("submit", (event) => {
  const { confirm: question, downloads } = event.target.dataset;
  if (question && !confirm(question)) event.preventDefault();
  if (event.defaultPrevented || event.target.method === "dialog" || downloads !== undefined) return;
  document.body.classList.add("busy");
});
addEventListener("pageshow", (event) => event.persisted && document.body.classList.remove("busy"));

for (const button of document.querySelectorAll("[data-copies]")) {
  button.addEventListener("click", async () => {
    const secret = byId(button.dataset.copies);
    getSelection().selectAllChildren(secret);
    await navigator.clipboard?.writeText(secret.textContent);
    button.textContent = navigator.clipboard ? "Copied" : "Selected";
  });
}

// Fields that only one choice of a list needs.
for (const fields of document.querySelectorAll("fieldset[data-for]")) {
  const list = fields.form.querySelector("select");
  const follow = () => (fields.hidden = fields.disabled = list.value !== fields.dataset.for);
  list.addEventListener("change", follow);
  follow();
}
