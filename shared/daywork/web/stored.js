// A recorded episode whose task has changed or gone. A replay would differ, so none is shown.

import { wholeChat } from "./chat.js";
import { h } from "./dom.js";
import { fixed, signed } from "./format.js";
import { stringify } from "./json.js";
import { gradeCard } from "./score.js";

export function storedPage({ env, options, moves, about, chat }, task) {
  const { by, version, release, score, passed, grade, rewards, texts } = about;
  const now = task ? `this server has version ${task.version}` : "this server lacks the task";
  const seen = (text) => text != null && h("pre.seen", {}, text);
  const step = ({ action }, index) => [
    h("pre.sent", {}, `${stringify(action)}\nreward ${signed(rewards[index])}`),
    seen(texts[index + 1]),
  ];
  const turns = chat ? wholeChat(chat) : [seen(texts[0]), moves.slice(about.firstMove).map(step)];
  const result = score == null ? "No score" : `Stored score ${fixed(score)}`;
  return h(
    "div.play.stored",
    {},
    h(
      "section.card.stage",
      {},
      h("h1", {}, `${env}/${options.task_id}, seed ${options.seed}, played by ${by}`),
      h(
        "p.warn",
        {},
        `It was played on version ${version}, and ${now}. This is what the run stored. `,
        `Daywork ${release} can replay it.`,
      ),
      h("div.transcript", {}, h("div.turns", {}, turns)),
    ),
    h(
      "aside",
      {},
      h("h2.card", {}, result, score != null && (passed ? ", passed" : ", not passed")),
      h("div.grade", {}, gradeCard(grade)),
    ),
  );
}
