// Reads an episodes.jsonl line by line, and keeps only what the page shows.

import { turnsOf } from "./chat.js";
import { parse } from "./json.js";

/** Returns the `recordings`, and the numbers of the `faulty` lines. */
export async function readRun(file) {
  const recordings = [];
  const faulty = [];
  let number = 0;
  for await (const line of linesOf(file)) {
    number++;
    if (!line.trim()) continue;
    try {
      recordings.push({ ...recordingOf(parse(line)), index: recordings.length });
    } catch {
      faulty.push(number);
    }
  }
  return { recordings, faulty };
}

async function* linesOf(file) {
  const reader = file.stream().pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece; !(piece = await reader.read()).done;) {
    const lines = piece.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    yield* lines;
  }
  yield rest;
}

function recordingOf(record) {
  const { format, env, task_id, seed, split, version, rollout, score, error, actions } = record;
  if (![1, 2].includes(format) || typeof env !== "string" || typeof (score ?? 0) !== "number") {
    throw new Error("not an episode");
  }
  // The page shows both views, and a replayed opening as steps like the rest.
  const { view, replay, ...options } = record.options;
  const by = String(record.model ?? record.agent);
  const opening = (replay ?? []).map((action) => ({ action, by: "replay", recorded: true }));
  const release = String(record.daywork ?? "0.1.0");
  const { passed, rewards = [], texts = [], messages = [] } = record;
  const turns = turnsOf(messages, texts.slice(1));
  const firstReply = messages.findIndex((message) => message.role === "assistant");
  const prompts = messages.slice(0, firstReply).map((message) => String(message.content));
  const grade = record.grade && { explanation: [], mistakes: {}, marks: {}, ...record.grade };
  return {
    env,
    // Records that name no reward date from when the default was `dense`.
    options: { reward: "dense", ...options, task_id, seed, split },
    moves: [...opening, ...actions.map((action) => ({ action, by, recorded: true }))],
    chat: turns.length ? { opening: prompts, turns } : null,
    about: {
      ...{ by, version, release, rollout, score, passed, grade, rewards, texts },
      firstMove: opening.length,
      ending: error ?? record.gave_up,
    },
  };
}
