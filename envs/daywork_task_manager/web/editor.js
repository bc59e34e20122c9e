// The form that adds a task, or changes or deletes an open one.

import { button, field, focusOn, form, h, redraw } from "../../shell/dom.js";
import { NO_DEADLINE } from "./dates.js";

export function editor(act) {
  const title = h("input", { required: true, autocomplete: "off" });
  const priority = h(
    "select",
    {},
    ["Low", "Normal", "High"].map((level) => h("option", {}, level)),
  );
  // A date field reads the year 26 as 0026.
  const deadline = h("input", { type: "date", min: "1900-01-01", max: "9999-12-31" });
  const prerequisites = h("div.row.after", { role: "group", "aria-label": "After" });
  const save = h("button.primary");
  const remove = button("delete", "Delete", () => send({ command: "delete", title: title.value }));
  const cancel = button("cancel", "Cancel", () => load(""), { class: "quiet" });
  let tasks = [];
  let after = new Set();
  let editing = false;

  function load(wanted) {
    const task = tasks.find((each) => each.title === wanted);
    editing = Boolean(task);
    title.value = wanted;
    priority.value = task?.priority ?? "Normal";
    deadline.value = task && task.deadline !== NO_DEADLINE ? task.deadline : "";
    after = new Set(task?.depends_on);
    draw();
  }

  function draw() {
    title.readOnly = editing;
    save.textContent = editing ? "Update" : "Add";
    remove.hidden = cancel.hidden = !editing;
    const box = ({ title: name }) => {
      const onchange = ({ target }) => (target.checked ? after.add(name) : after.delete(name));
      const input = h("input", {
        type: "checkbox",
        "data-key": name,
        checked: after.has(name),
        onchange,
      });
      return h("label.tag", {}, input, name);
    };
    const others = tasks.filter((task) => !editing || task.title !== title.value);
    prerequisites.hidden = !others.length;
    redraw(prerequisites, h("span.muted", {}, "After"), others.map(box));
  }

  // A refused entry stays in the form, to be put right.
  async function send(action) {
    if (!(await act(action))) return;
    load("");
    focusOn(title);
  }

  const submit = () =>
    send({
      command: editing ? "update" : "add",
      title: title.value,
      priority: priority.value,
      deadline: deadline.value || NO_DEADLINE,
      depends_on: tasks.map((task) => task.title).filter((name) => after.has(name)),
    });

  load("");
  return {
    element: form(
      "form.editor",
      submit,
      h(
        "div.row.details",
        {},
        field("Title", title),
        field("Priority", priority),
        field("Deadline", deadline),
      ),
      prerequisites,
      h("div.row.finish", {}, save, remove, cancel),
    ),
    open(wanted) {
      load(wanted);
      priority.focus();
    },
    show(listed) {
      tasks = listed;
      editing &&= tasks.some((task) => task.title === title.value);
      draw();
    },
  };
}
