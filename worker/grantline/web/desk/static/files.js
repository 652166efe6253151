// Taking files from the person, and sending one with its progress.

import { byId } from "./dom.js";
import { Failure, csrfHeader } from "./server.js";

/** Calls `take` with the files that are chosen, or dropped anywhere on the page. */
export function onFiles(take) {
  const [zone, input] = [byId("drop"), byId("files")];
  byId("choose").addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    take([...input.files]);
    input.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop" && event.dataTransfer.files.length) take([...event.dataTransfer.files]);
    });
  }
}

/** Resolves to the reply as a Blob. It is not `fetch`, which tells nothing of an upload's progress. */
export async function send(path, query, file, progress) {
  if (file.size > Number(byId("drop").dataset.mostBytes)) {
    throw new Failure(413, { detail: "The file is over the limit", cure: "Split it into smaller packages." });
  }
  const request = new XMLHttpRequest();
  request.open("POST", `${path}?${new URLSearchParams({ ...query, name: file.name })}`);
  request.responseType = "blob";
  for (const [name, value] of Object.entries({ ...csrfHeader, "Content-Type": "application/octet-stream" })) {
    request.setRequestHeader(name, value);
  }
  request.upload.addEventListener("progress", ({ loaded, total }) => (progress.value = loaded / total));
  await new Promise((resolve) => {
    request.addEventListener("loadend", resolve);
    request.send(file);
  });
  if (request.status >= 200 && request.status < 300) return request.response;
  throw new Failure(request.status, await new Response(request.response).json().catch(() => null));
}
