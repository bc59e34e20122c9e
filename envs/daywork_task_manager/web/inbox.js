// The brief's messages. A quoted title opens the editor, whether or not it is real work. Where
// tasks go unquoted, the subject of one that is on the list does.

import { button, h } from "../../shell/dom.js";

export function inbox(messages, news, tasks, open) {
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
    const isNew = number >= messages.length - news.length;
    return h(
      "li",
      { class: isNew && "new" },
      h("small.muted", {}, sender),
      isNew && h("span.tag.warn", {}, "new"),
      h("p", {}, body.split(mention).map(piece)),
    );
  };
  return [
    h("h3", {}, `Inbox · ${messages.length}`, news.length > 0 && ` · ${news.length} new`),
    h("ol.scrolls", { "data-key": "inbox", tabindex: 0 }, messages.map(card)),
  ];
}
