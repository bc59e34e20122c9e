// The brief's messages. A quoted title opens the editor, whether or not it is real work. Where
// tasks go unquoted, the subject of one that is on the list does.

import { button, h } from "../../shell/dom.js";

export function inbox(messages, tasks, open) {
  const listed = new Map(tasks.map(({ title }) => [title.toLowerCase(), title]));
  const subjects = [...listed.keys()].filter((title) => /^[a-z]+ [a-z]+$/.test(title));
  const mention = new RegExp(`(${['"[^"]*"', ...subjects].join("|")})`);
  const card = (message, number) => {
    const [, sender, body] = message.match(/^(?:([^:"]*): )?(.*)$/s);
    const piece = (text, index) => {
      if (index % 2 === 0) return text;
      const name = text.replaceAll('"', "");
      const title = listed.get(name.toLowerCase());
      return button(`quote ${number} ${index}`, text, () => open(title ?? name), {
        class: ["quote", title && "listed"],
      });
    };
    return h(
      "li",
      {},
      h("small.muted", {}, sender),
      h("p", {}, body.split(mention).map(piece)),
    );
  };
  return [
    h("h3", {}, `Inbox · ${messages.length}`),
    h("ol.scrolls", { "data-key": "inbox", tabindex: 0 }, messages.map(card)),
  ];
}
