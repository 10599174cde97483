// Directing the simulator's teacher: which toys go on the table, and what is said.
import { byId, make, makeSvg, reconcile, write } from "./dom.js";
import { announce } from "./notices.js";
import { latest, on, send } from "./server.js";

let toys = []; // on the table, or on their way to it
const colour = () => byId("paints").querySelector(":checked").value;

function paintShapes() {
  for (const button of byId("shapes").children) {
    button.firstChild.style.color = `rgb(${latest.toy_box.paints[colour()]})`;
    button.setAttribute("aria-label", `Put down a ${colour()} ${button.value}`);
  }
}

function place(wanted) {
  toys = wanted;
  send("teacher/place", { toys });
}

// To be asked for a toy it needs several to choose from; to learn or name one, it needs that one alone.
function putDown(shape) {
  const others = latest.robot.mode === "understanding" ? toys.slice(1 - latest.toy_box.places) : [];
  place([...others, [colour(), shape]]);
}

on("toy_box", ({ paints, shapes, most_letters }) => {
  const swatches = Object.entries(paints).map(([name, rgb], at) => {
    const swatch = make("input", { type: "radio", name: "paint", value: name, title: name, checked: !at });
    swatch.setAttribute("aria-label", name);
    swatch.style.background = `rgb(${rgb})`;
    return swatch;
  });
  byId("paints").replaceChildren(byId("paints").firstChild, ...swatches);
  byId("shapes").replaceChildren(
    ...Object.entries(shapes).map(([name, path]) => {
      const icon = makeSvg("svg", { viewBox: "-115 -115 230 230" }, makeSvg("path", { d: path }));
      return make("button", { value: name, onclick: () => putDown(name) }, icon, name);
    }),
  );
  byId("sentence").maxLength = most_letters;
  paintShapes();
});

on("teacher", (teacher, before) => {
  if (!teacher.busy) toys = teacher.toys;
  const table = `On the table: ${teacher.toys.map((toy) => toy.join(" ")).join(", ") || "nothing"}`;
  write(byId("table"), teacher.busy ? `${table}…` : table);
  if (before && teacher.paused && String(before.toys) !== String(teacher.toys)) announce(table);
  byId("script").checked = !teacher.paused;
  const pick = (text) => make("button", { className: "small", onclick: () => send("teacher/say", { text }) }, text);
  reconcile(byId("sentences"), [...new Set(teacher.sentences)], (text) => text, pick);
});

byId("paints").onchange = paintShapes;
byId("clear").onclick = () => place([]);
byId("script").onchange = ({ target }) => send("teacher/script", { paused: !target.checked });
byId("say").onsubmit = async (event) => {
  event.preventDefault();
  const text = byId("sentence").value;
  if ((await send("teacher/say", { text })) && byId("sentence").value === text) byId("sentence").value = "";
};
