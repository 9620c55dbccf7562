// While a slow form is on its way, its button says so.
for (const form of document.querySelectorAll("form[data-busy]")) {
  const button = form.querySelector("button");
  const label = button.textContent;
  const show = (busy) => {
    form.ariaBusy = busy;
    button.textContent = busy ? form.dataset.busy : label;
  };
  form.addEventListener("submit", () => show(true));
  addEventListener("pageshow", () => show(false));
}
