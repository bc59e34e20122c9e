// Builds elements. Strings only ever become text nodes, so no data can turn into markup.

/** h("button.primary", { onclick, disabled }, "Go"). Children may be nested lists, or false. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, attributes, children);
}

export function svg(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(element, classes, attributes, children);
}

function fill(element, classes, attributes, children) {
  const { class: more, style = {}, ...rest } = attributes ?? {};
  element.classList.add(...classes, ...[more].flat().filter(Boolean));
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value ?? "");
  for (const [name, value] of Object.entries(rest)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

function present(children) {
  return children.flat(Infinity).filter((child) => child !== false && child != null);
}

/** Replaces the children. An element with a `data-key` keeps its focus and its scroll position. */
export function redraw(root, ...children) {
  const focused = root.contains(document.activeElement) && document.activeElement.dataset.key;
  const scrolled = [...root.querySelectorAll(".scrolls[data-key]")].map((each) => [
    each.dataset.key,
    { left: each.scrollLeft, top: each.scrollTop },
  ]);
  root.replaceChildren(...present(children));
  for (const [key, position] of scrolled) keyed(root, key)?.scrollTo(position);
  if (focused) keyed(root, focused)?.focus({ preventScroll: true });
}

export function keyed(root, key) {
  return root.querySelector(`[data-key="${CSS.escape(key)}"]`);
}

/** Scrolls to it only for someone who is using the keyboard. */
export function focusOn(element) {
  element?.focus({ preventScroll: true });
  if (element?.matches(":focus-visible")) element.scrollIntoView({ block: "nearest" });
}

/** For when the element that had the focus may just have been drawn away. */
export function rescueFocus(element) {
  if (document.activeElement === document.body) focusOn(element);
}

/** A button that `redraw` can find again. */
export function button(key, label, onclick, attributes) {
  return h("button", { type: "button", "data-key": key, onclick, ...attributes }, label);
}

export function field(label, control) {
  return h("label.field", {}, h("span", {}, label), control);
}

export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h(selector, { onsubmit }, children);
}

/** A bar filled to `share`, from 0 to 1. */
export function bar(share, ...marks) {
  return h("span.bar", { style: { "--share": share } }, marks);
}

/** The sentences of a grade about any of these ids, titles or message texts. No grade, none. */
export function mistakesAbout(grade, ...names) {
  const marks = grade?.marks ?? {};
  const positions = names.flatMap((name) => (Object.hasOwn(marks, name) ? marks[name] : []));
  return [...new Set(positions)].map((position) => grade.explanation[position]);
}

/** Returns the element, outlined and titled with the grade's sentences if it has any about it. */
export function marked(element, grade, ...names) {
  const sentences = mistakesAbout(grade, ...names).join("\n");
  if (!sentences) return element;
  element.classList.add("mistaken");
  element.setAttribute("aria-description", sentences);
  if (element instanceof SVGElement) element.prepend(svg("title", {}, sentences));
  else element.title = sentences;
  return element;
}

/** Those sentences in print, where there is room: a phone shows no titles. */
export function mistakeNotes(grade, ...names) {
  return mistakesAbout(grade, ...names).map((sentence) => h("small.mistake", {}, sentence));
}

export function loadStyles(url) {
  return new Promise((onload, onerror) => {
    document.head.append(h("link", { rel: "stylesheet", href: url, onload, onerror }));
  });
}
