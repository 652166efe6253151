// A sitting at one queue: it is dealt a case, saves the verdict, and only then is dealt the next.
//
// The screen that it drives has `show(case, edits)`, `edits()`, `verdict()` and `undo()`. What must outlast a reload or
// a new sign-in is kept in the tab's storage: the edits of the open case, what was skipped, and the steps to undo.

import { banner, byId, element, fill } from "../dom.js";
import { bindKeys } from "../keys.js";
import { Failure, call, remedy } from "../server.js";

const RENEWAL_MS = 60_000;
const MOST_STEPS = 50;
const MOST_SKIPPED = 500;

export class Sitting {
  #root = byId("sitting");
  #queue = this.#root.dataset.queue;
  #storageKey = `grantline:${this.#queue}:${this.#root.dataset.user}`;
  #kept = { edits: {}, skipped: [], steps: [], checked: 0, ...JSON.parse(sessionStorage.getItem(this.#storageKey)) };
  #screen;
  #case = null;
  #renewedAt = 0;
  #isBusy = false;

  constructor(screen) {
    this.#screen = screen;
  }

  /** `commands` are the screen's own keys, which work while a case is open. */
  begin(commands) {
    const whileOpen = (command) => () => this.#case && !this.#isBusy && command();
    const all = { ...commands, Enter: () => this.#confirm(), s: () => this.#skip() };
    bindKeys(Object.fromEntries(Object.entries(all).map(([key, command]) => [key, whileOpen(command)])));
    bindKeys({ u: () => this.#undo(), "?": () => byId("help").showModal() });
    for (const type of ["keydown", "pointerdown"]) document.addEventListener(type, () => this.#renew());
    byId("filters").addEventListener("change", () => this.#refilter());
    byId("look-again").addEventListener("click", () => this.#next());
    byId("unskip").addEventListener("click", () => this.#unskip());
    const named = new URLSearchParams(location.search).get("article") ?? this.#kept.open;
    return named ? this.#open(named) : this.#next();
  }

  /** The screen calls this after each edit. */
  keep() {
    if (this.#case) this.#kept.edits[this.#case.article_id] = this.#screen.edits() ?? undefined;
    this.#kept.open = this.#case && this.#screen.edits() ? this.#case.article_id : undefined;
    sessionStorage.setItem(this.#storageKey, JSON.stringify(this.#kept));
  }

  #next() {
    return this.#run("No article could be fetched.", async () => {
      this.#show(await this.#ask({ skipped: this.#kept.skipped }));
      const query = new URLSearchParams([...new FormData(byId("filters"))].filter(([, value]) => value));
      history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
    });
  }

  #open(articleId) {
    return this.#run("The article could not be opened.", async () => {
      this.#show(await this.#ask({ article_id: articleId }));
      if (!this.#case) banner(`${articleId} has no record to review. It may have been withdrawn.`);
    });
  }

  async #confirm() {
    const { article_id, record_id, version } = this.#case;
    const verdict = { article_id, record_id, version, ...this.#screen.verdict() };
    let feedback_id, answer;
    try {
      // The ledger knows a second try of the same verdict, so it counts once even if only the reply was lost.
      ({ feedback_id, answer } = await this.#busy(() => call("POST", "/api/verdicts", verdict)));
    } catch (failure) {
      if (failure.status === 409) return this.#catchUp();
      return this.#report(failure, "Nothing is lost: your edits are kept here.", () => this.#confirm());
    }
    this.#kept.checked += 1;
    // What the record could not show is still in doubt, and would bring the article straight back.
    const isInDoubt = answer.state === "review" || answer.funders.some((funder) => funder.status !== "accepted");
    if (verdict.grants && isInDoubt) this.#passOver(article_id);
    this.#leave({ article_id, feedback_id, edits: this.#screen.edits() }, "Saved");
    delete this.#kept.edits[article_id];
    this.keep();
    return this.#next();
  }

  #catchUp() {
    const before = this.#case;
    return this.#run("The article has changed, and your edits are kept.", async () => {
      const dealt = await this.#ask({ article_id: before.article_id });
      if (!dealt.case) return banner("Not saved: the article has been withdrawn. Skip it to go on.");
      this.#show(dealt);
      const isRevised = dealt.case.record_id !== before.record_id;
      const change = isRevised ? "a new record of this article arrived" : `${dealt.case.checked_by ?? "someone"} checked it`;
      banner(`Not saved: ${change} meanwhile. It is shown as it is now, with your edits. Look again, then confirm.`);
    });
  }

  #skip() {
    const { article_id } = this.#case;
    this.#passOver(article_id);
    this.#leave({ article_id }, "Skipped");
    this.keep();
    return this.#next();
  }

  #passOver(articleId) {
    this.#kept.skipped = [...this.#kept.skipped, articleId].slice(-MOST_SKIPPED);
  }

  #unskip() {
    this.#kept.skipped = [];
    return this.#next();
  }

  #leave(step, what) {
    this.#kept.steps = [...this.#kept.steps, step].slice(-MOST_STEPS);
    say(what, this.#case);
    this.#case = null;
  }

  /** Takes back the last edit or, when there is none, the last verdict or skip. */
  #undo() {
    if (this.#isBusy || (this.#case && this.#screen.undo())) return;
    const step = this.#kept.steps.at(-1);
    if (!step) return say("Nothing to undo");
    const { article_id, feedback_id, edits } = step;
    return this.#run("Nothing was undone.", async () => {
      if (feedback_id) await takeBack(article_id, feedback_id);
      const dealt = await this.#ask({ article_id });
      this.#kept.steps.pop();
      this.#kept.skipped = this.#kept.skipped.filter((each) => each !== article_id);
      if (feedback_id) this.#kept.checked -= 1;
      if (edits) this.#kept.edits[article_id] = edits;
      this.#show(dealt);
      say(feedback_id ? "Verdict taken back" : "Skip undone", dealt.case);
    });
  }

  #refilter() {
    document.activeElement.blur();
    return this.#next();
  }

  /** The lease lasts as long as the person is at work. A renewal that fails is found out on saving. */
  #renew() {
    if (!this.#case || Date.now() - this.#renewedAt < RENEWAL_MS) return;
    this.#renewedAt = Date.now();
    this.#ask({ article_id: this.#case.article_id }).catch(() => {});
  }

  #show({ case: dealt, waiting, held_by }) {
    this.#case = dealt;
    this.#renewedAt = Date.now();
    this.#root.dataset.state = dealt ? "open" : "empty";
    byId("waiting").textContent = waiting;
    byId("checked").textContent = this.#kept.checked.toLocaleString("en");
    byId("unskip").hidden = !this.#kept.skipped.length;
    if (dealt) {
      showHeading(dealt);
      this.#screen.show(dealt, this.#kept.edits[dealt.article_id]);
    }
    if (held_by) banner(`${held_by} has this article open. The first verdict to be saved stands.`);
    this.keep();
  }

  #ask(wish) {
    return call("POST", `/desk/queues/${this.#queue}`, { ...Object.fromEntries(new FormData(byId("filters"))), ...wish });
  }

  async #run(consequence, action) {
    try {
      await this.#busy(action);
    } catch (failure) {
      if (!this.#case) this.#root.dataset.state = "failed";
      this.#report(failure, consequence, () => this.#run(consequence, action));
    }
  }

  async #busy(action) {
    banner(null);
    this.#isBusy = document.body.classList.toggle("busy", true);
    try {
      return await action();
    } finally {
      this.#isBusy = document.body.classList.toggle("busy", false);
    }
  }

  #report(failure, consequence, retry) {
    if (!(failure instanceof Failure)) throw failure;
    banner(`${failure.message} ${consequence}`, failure.mayPass && remedy(failure, retry));
  }
}

function showHeading({ article_id, title, publisher, revision, whole_text, notes, caveats }) {
  byId("title").textContent = title || article_id;
  const link = element("a", { href: `/article?${new URLSearchParams({ id: article_id })}` }, article_id);
  const away = whole_text && element("a", { href: whole_text, target: "_blank", rel: "noreferrer" }, "Whole article ↗");
  const facts = [link, publisher, revision && `revision ${revision}`, away].filter(Boolean);
  fill(byId("facts"), facts.map((fact) => element("li", {}, fact)));
  fill(
    byId("notes"),
    caveats.map((caveat) => element("small", {}, caveat)),
    notes.map((note) => element("p", { class: "notice" }, note)),
  );
  for (const pane of document.querySelectorAll(".pane")) pane.scrollTop = 0;
}

function say(what, about) {
  fill(byId("said"), element("strong", {}, what), about && ` · ${about.title || about.article_id}`);
}

async function takeBack(article_id, feedback_id) {
  try {
    await call("DELETE", `/api/verdicts/${feedback_id}?${new URLSearchParams({ article_id })}`);
  } catch (failure) {
    if (failure.status !== 404) throw failure; // it is gone already, by a try whose reply was lost
  }
}
