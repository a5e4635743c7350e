"use strict";

const $ = (id) => document.getElementById(id);
const percent = (score) => `${(100 * score).toFixed(1)}%`;
const points = (change) => `${change < 0 ? "−" : "+"}${Math.abs(100 * change).toFixed(1)}`;
let request, timer;

// Strings go in as text nodes, so a comment is never read as HTML.
function make(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function shaded(node, { score, flagged }) {
  node.style.setProperty("--score", score);
  node.classList.toggle("flagged", Boolean(flagged));
  return node;
}

function row(name, item, before = [], after = []) {
  const track = make("div", "flagged" in item ? "track judged" : "track", make("div", "fill"));
  const cells = [...before, make("td", "bar", track), make("td", "number", percent(item.score)), ...after];
  return shaded(make("tr", "", make("th", "", name), ...cells), item);
}

function showSentences(text, sentences) {
  let end = 0;
  $("sentences").replaceChildren(...sentences.flatMap((sentence) => {
    const gap = text.slice(end, sentence.begin);
    end = sentence.end;
    const mark = shaded(make("mark", "", text.slice(sentence.begin, end)), sentence);
    return [gap, mark, make("small", "", percent(sentence.score))];
  }));
}

function showSwaps({ swaps, score, flagged, class: decided }) {
  const sorted = [...swaps].sort((a, b) => b.score - a.score);
  $("swaps").replaceChildren(...sorted.map((swap) => {
    const quote = Object.assign(make("td", "quote", swap.text), { title: swap.text, dir: "auto" });
    return row(swap.term, swap, [quote], [make("td", "number note", points(swap.score - score))]);
  }));
  const flips = swaps.filter((swap) => swap.flagged !== flagged || swap.class !== decided).length;
  $("swap-summary").textContent = swaps.length
    ? `The decision changes for ${flips || "none"} of ${swaps.length}. ` +
      "The last column is the change from the comment as written, in points."
    : "This comment holds no term from the built-in list of identities.";
}

function classRows(task) {
  const heading = Object.assign(make("th", "task", `${task.name}: `, make("strong", "", task.class)), { colSpan: 3 });
  return [make("tr", "", heading), ...task.scores.map((each) => row(each.name, each))];
}

function show(text, reply) {
  const flags = "flagged" in reply;
  $("model").textContent = `${reply.model}, version ${reply.version}`;
  $("result").style.setProperty("--threshold", reply.threshold);
  $("verdict").textContent = flags ? (reply.flagged ? "Flagged" : "Not flagged") : reply.class;
  $("verdict").classList.toggle("flagged", flags && reply.flagged);
  $("threshold").textContent = flags ? `Flags from ${percent(reply.threshold)} ${reply.scores[0].name}` : "";
  $("sentence-note").textContent = flags
    ? "Those that would be flagged are underlined."
    : `The figure is its probability of ${reply.class}.`;
  $("scores").replaceChildren(
    ...reply.scores.map((each, place) => row(each.name, flags && place === 0 ? reply : each)),
    ...reply.tasks.flatMap(classRows),
  );
  showSentences(text, reply.sentences);
  showSwaps(reply);
  $("result").hidden = false;
}

async function score() {
  clearTimeout(timer);
  request?.abort(); // An older reply must not land on a newer comment.
  const { signal } = (request = new AbortController());
  const text = $("comment").value;
  $("error").hidden = true;
  if (!text.trim()) {
    $("result").hidden = true;
    return;
  }
  $("result").ariaBusy = "true";
  try {
    const response = await fetch("explain", {
      method: "POST",
      headers: { "content-type": "application/json", "x-api-key": $("key").value.trim() },
      body: JSON.stringify({ text }),
      signal,
    });
    const reply = await response.json();
    if (response.status === 401) {
      $("lock").hidden = false;
      throw new Error($("key").value ? "That is not this server's API key." : "This server needs its API key.");
    }
    if (!response.ok) throw new Error(reply.error);
    show(text, reply);
  } catch (error) {
    if (signal.aborted) return;
    $("error").textContent = error.name === "Error" ? error.message : "The server did not answer. Is it running?";
    $("error").hidden = false;
    $("result").hidden = true;
  }
  $("result").ariaBusy = "false";
}

for (const field of [$("comment"), $("key")]) {
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(score, 250);
  });
}
$("score").addEventListener("click", score);
for (const button of document.querySelectorAll(".example")) {
  button.addEventListener("click", () => {
    $("comment").value = button.dataset.text;
    score();
  });
}
