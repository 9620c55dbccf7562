// While a slow form is on its way, its button says so, and how far any download has come.
const POLL_MILLISECONDS = 700;

for (const form of document.querySelectorAll("form[data-busy]")) {
  const button = form.querySelector("button");
  const idle = button.textContent;
  let timer;

  const poll = async () => {
    const query = new URLSearchParams({ model: new FormData(form).get("model") ?? "" });
    const { label } = await (await fetch(`${form.dataset.progress}?${query}`)).json();
    if (form.ariaBusy === "true") button.textContent = label ?? form.dataset.busy;
  };
  const show = (busy) => {
    form.ariaBusy = busy;
    button.textContent = busy ? form.dataset.busy : idle;
    clearInterval(timer);
    if (busy && form.dataset.progress) timer = setInterval(poll, POLL_MILLISECONDS);
  };
  form.addEventListener("submit", () => show(true));
  addEventListener("pageshow", () => show(false));
}
