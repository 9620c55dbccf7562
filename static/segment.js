// Re-cuts in place. The server decodes and renders; this only asks it and swaps the parts in.
const byId = (id) => document.getElementById(id);
const form = byId("cut");
const clicks = [];
let stale = false;
let working = null;

// One request at a time, each built from the answer to the last, so that no click is lost.
function recut(button) {
  if (button?.name) clicks.push([button.name, button.value]);
  stale = true;
  working ??= (async () => {
    form.ariaBusy = true;
    while (stale || clicks.length) {
      stale = false;
      await send(clicks.shift());
    }
    form.ariaBusy = false;
    working = null;
  })();
}

async function send(click) {
  const body = new FormData(form);
  if (click) body.append(...click);
  const answer = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } })
    .then((response) => response.json())
    .catch(() => ({ error: "The server did not answer. Check that it is still running." }));
  byId("error").textContent = answer.error ?? "";
  byId("error").hidden = !answer.error;
  if (answer.error) return;

  const row = document.activeElement.closest(".row") ?? document.activeElement.closest(".rule")?.nextElementSibling;
  for (const [id, html] of Object.entries(answer.parts)) byId(id).innerHTML = html;
  if (answer.rules) placeRules(answer.rules);
  if (row) focusBoundary(byId(row.id));
}

function placeRules(rules) {
  for (const rule of form.querySelectorAll(".rule")) rule.remove();
  const template = document.createElement("template");
  template.innerHTML = Object.values(rules).join("");
  const elements = [...template.content.children];
  Object.keys(rules).forEach((row, index) => byId(`s${row}`).before(elements[index]));
}

// The pressed button is gone, so the keyboard moves to the one that would undo it.
function focusBoundary(row) {
  const holder = row?.previousElementSibling?.matches(".rule") ? row.previousElementSibling : row;
  holder?.querySelector("button")?.focus({ preventScroll: true });
}

form.addEventListener("input", () => {
  byId("threshold-value").value = byId("threshold").valueAsNumber.toFixed(2);
  byId("threshold").disabled = byId("n_segments").value !== "";
});
byId("threshold").addEventListener("input", () => recut());
form.addEventListener("change", (event) => event.target.id !== "threshold" && recut());

form.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (button?.name !== "download") {
    event.preventDefault();
    recut(button);
  } else if (working) {
    event.preventDefault();
    working.then(() => form.requestSubmit(button));
  }
});

byId("chart").addEventListener("click", (event) => {
  const svg = event.target.closest("svg");
  if (!svg) return;
  const { left, width } = svg.getBoundingClientRect();
  const rows = svg.viewBox.baseVal.width;
  const gap = Math.round((rows * (event.clientX - left)) / width);
  location.hash = `s${Math.max(0, gap - 1)}`;
});

byId("chart").classList.add("live");
byId("apply").hidden = true;
