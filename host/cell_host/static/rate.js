// Saves each answer as it is given. One request goes at a time, so that the last answer is the one kept.
const statusLine = document.querySelector(".status");
const unsaved = new Set();
let queue = Promise.resolve();

async function saveAll() {
  try {
    for (const form of [...unsaved]) {
      const body = new URLSearchParams(new FormData(form));
      const response = await fetch(form.action, { method: "POST", body });
      if (!response.ok) throw new Error(await response.text());
      const saved = await response.json();
      if (String(body) === String(new URLSearchParams(new FormData(form)))) unsaved.delete(form);
      form.classList.toggle("done", saved.complete);
      statusLine.textContent = saved.status;
    }
  } catch (error) {
    const cause = error instanceof TypeError ? "cell-host rate has stopped" : error.message;
    statusLine.textContent = `Not saved: ${cause}`;
    statusLine.classList.add("failed");
    return;
  }
  statusLine.classList.remove("failed");
}

document.addEventListener("change", ({ target }) => {
  unsaved.add(target.form);
  queue = queue.then(saveAll);
});
window.addEventListener("beforeunload", (event) => {
  if (unsaved.size) event.preventDefault();
});
