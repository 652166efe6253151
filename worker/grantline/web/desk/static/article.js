// Marks the passages on an article's page as the review screen does.

import { byId, fill } from "./dom.js";
import { marksOf, passageNodes } from "./passages.js";

const { passages, findings, denial } = JSON.parse(byId("case").textContent);
fill(byId("passages"), passageNodes(passages, marksOf(findings, denial)));
