// Shows a story as it is written. The server renders; this only asks it and swaps the parts in.
const byId = (id) => document.getElementById(id);
const form = byId("story");
const LOST = "The server stopped answering. Check that it is still running, and try again.";
const RETRY_MILLISECONDS = 1000;
let current = null;

async function write(body) {
  current?.abort();
  const { signal } = (current = new AbortController());
  const shown = new Map();
  showError("");
  showBusy(true);
  try {
    while ((await follow(body, signal, shown)) === "retry") {
      body.delete("download");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  } catch (error) {
    if (signal.aborted) return;
    showError(error.cause === "refused" ? error.message : LOST);
  }
  showBusy(false);
  if (document.activeElement === document.body) {
    (byId("download") ?? byId("another"))?.focus({ preventScroll: true });
  }
}

// Applies one response, and returns what the server says to do next.
async function follow(body, signal, shown) {
  const headers = { Accept: "application/json" };
  const response = await fetch(form.dataset.stream, { method: "POST", body, headers, signal });
  let next;
  for await (const { parts = {}, values = {}, error, then } of messages(response)) {
    signal.throwIfAborted();
    for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
    if (error) throw new Error(error, { cause: "refused" });
    swap(parts, shown);
    next = then;
  }
  if (!next) throw new Error("The response was cut short.");
  return next;
}

async function* messages(response) {
  if (!response.headers.get("Content-Type").includes("ndjson")) return yield await response.json();
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

// A part that has not changed is left alone, since the user may be typing in it.
function swap(parts, shown) {
  const focused = document.activeElement.id;
  // The page follows the writing, unless the user has scrolled back or is changing a word.
  const atEnd = byId("drafts").getBoundingClientRect().bottom <= innerHeight && !focused.startsWith("word-");
  const following = parts.plan !== undefined && (atEnd || !shown.has("plan"));
  for (const [id, html] of Object.entries(parts)) {
    if (shown.get(id) === html) continue;
    byId(id).innerHTML = html;
    if (id === "offer" && html) reveal(byId(id).parentElement);
    shown.set(id, html);
  }
  if (following) reveal(parts.final ? byId("final") : [...form.querySelectorAll(".steps section")].at(-1));
  if (focused) byId(focused)?.focus({ preventScroll: true });
  offerCopy();
}

function reveal(element) {
  element?.scrollIntoView({ block: "nearest" });
}

function showBusy(busy, status = "") {
  form.classList.toggle("busy", busy);
  byId("stop").hidden = !busy;
  byId("status").textContent = status;
}

function showError(message) {
  byId("error").textContent = message;
  byId("error").hidden = !message;
  if (message) reveal(byId("error"));
}

function stop() {
  current.abort();
  byId("offer").innerHTML = byId("progress").innerHTML = "";
  showBusy(false, "Stopped.");
}

function offerCopy() {
  if (byId("copy")) byId("copy").hidden = !navigator.clipboard;
}

async function copy(button) {
  await navigator.clipboard.writeText(byId("text").textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  write(new FormData(form, event.submitter));
});

form.addEventListener("click", (event) => {
  const { target } = event;
  if (target.id === "stop") stop();
  if (target.id === "copy") copy(target);
  if (target.matches(".samples a") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    byId("title").value = target.textContent;
    form.requestSubmit(form.querySelector("button[value=write]"));
  }
});

// Someone who rewrites a sentence seldom wants the next pass to undo it.
form.addEventListener("input", ({ target }) => {
  if (target.name === "sentences") target.closest("li").querySelector("input").checked = true;
});

// A page kept for the Back button would keep its connection, and so the work.
addEventListener("pagehide", () => form.matches(".busy") && stop());

offerCopy();
if ("start" in form.dataset) {
  history.replaceState(null, "", form.action);
  form.requestSubmit();
}
