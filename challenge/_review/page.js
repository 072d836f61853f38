// Shows one game of `data` and its review, if it has one. Text only goes in as textContent.

const GOOD_WITHIN = 0.1; // of the best line's value
const COLOURS = { best: "#2e86e4", good: "#46b450", poor: "#e8836f" };
const NOBODY = 4; // among the digits of `owners`

const byId = (id) => document.getElementById(id);
const address = new Address(followAddress);
const graph = new Graph(byId("graph"), (count) => replay.goTo(count));

let replay = null;
let listed = null; // the game's row of `data`
let game = null;
let previewed = null; // the candidate whose line is on the board

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

const isOn = (id) => byId(id).getAttribute("aria-pressed") === "true";
const isCell = (cell) => typeof cell === "number";

// The board

function markOwners(owners) {
  for (let digit = 0; digit <= 2 * NOBODY; digit++) {
    if (digit === NOBODY) continue;
    const cells = [...owners].flatMap((each, cell) => (Number(each) === digit ? [cell] : []));
    const size = 0.5 * Math.sqrt(Math.abs(digit - NOBODY) / NOBODY);
    replay.view.mark({ cells, shape: "square", side: Number(digit < NOBODY), size, opacity: 0.75 });
  }
}

function markCandidates({ lines, move }) {
  lines.forEach(({ cells: [cell], value, loss }, index) => {
    if (!isCell(cell)) return;
    const colour = COLOURS[index === 0 ? "best" : loss < GOOD_WITHIN ? "good" : "poor"];
    const cells = [cell];
    if (index === move?.line) replay.view.mark({ cells, shape: "disc", size: 1, colour: "#111" });
    replay.view.mark({ cells, shape: "disc", colour, text: value.replace("0.", ".") });
  });
}

// Where a line returns to a cell, as in a ko, the first move there is the one shown.
function markLine({ cells }, turn) {
  cells.forEach((cell, ply) => {
    if (!isCell(cell) || cells.indexOf(cell) < ply) return;
    replay.view.mark({ cells: [cell], shape: "disc", side: (turn + ply) % 2, text: `${ply + 1}` });
  });
}

// Draws the position again, as marks only come off with the pieces.
function preview(line) {
  previewed = line;
  replay.goTo(replay.shown);
}

// Beside the board

function candidateRow(line, isPlayed) {
  const button = element("button", line.name);
  button.setAttribute("aria-pressed", line === previewed);
  const row = element("tr", "");
  const cells = [element("td", line.value), element("td", line.score, "score")];
  row.append(element("td", ""), ...cells, element("td", line.play));
  row.firstChild.append(button, " ", element("small", isPlayed ? "played" : ""));
  row.title = line.play;
  row.addEventListener("click", () => {
    const index = row.sectionRowIndex;
    preview(line === previewed ? null : line);
    byId("candidates").rows[index].querySelector("button").focus({ preventScroll: true });
    byId("replay").scrollIntoView({ block: "nearest" });
  });
  return row;
}

// Each is known by the position before it, where the better move can be seen.
function faults() {
  const positions = game.review?.positions ?? [];
  return positions.flatMap(({ move }, count) => (move?.grade ? [count] : []));
}

const nextFault = () => faults().find((count) => count > replay.shown);
const previousFault = () => faults().findLast((count) => count < replay.shown);

function visit(count) {
  if (count === undefined) return;
  replay.goTo(count);
  byId("replay").scrollIntoView({ block: "nearest" });
}

function faultButton(count) {
  const { name, grade, loss, text } = game.review.positions[count].move;
  const button = element("button", `${count + 1}: ${name} `, grade);
  button.append(element("small", loss));
  Object.assign(button, { title: text, value: count });
  button.addEventListener("click", () => visit(count));
  return button;
}

function sideSummary([player, summary], side) {
  const list = element("p", "", "faults");
  const own = faults().filter((count) => game.review.positions[count].turn === side);
  list.append(...own.map(faultButton));
  return [element("h2", player), element("p", summary, "note"), list];
}

function showPosition() {
  const { shown } = replay;
  byId("comment").textContent = game.comments[shown] ?? "";
  byId("comment").hidden = !game.comments[shown];
  if (!game.review) return;
  const position = game.review.positions[shown];
  const { turn, lines, owners, move } = position;
  if (!lines.includes(previewed)) previewed = null;
  if (isOn("show-owners") && !previewed) markOwners(owners);
  if (previewed) markLine(previewed, turn);
  else if (isOn("show-candidates")) markCandidates(position);
  graph.show(shown);

  byId("verdict").textContent = move ? `Next, move ${shown + 1}. ${move.text}` : "No move follows.";
  byId("verdict").className = move?.grade ?? "";
  byId("mover").textContent = game.game.sides[turn];
  byId("choice").firstElementChild.hidden = !lines.length;
  byId("choice").className = lines.some(({ score }) => score) ? "" : "scoreless";
  byId("candidates").replaceChildren(
    ...lines.map((line, index) => candidateRow(line, index === move?.line)),
  );
  byId("previous").disabled = previousFault() === undefined;
  byId("next").disabled = nextFault() === undefined;
  for (const button of byId("mistakes").querySelectorAll("button"))
    button.setAttribute("aria-current", Number(button.value) === shown);
}

// The game

function toggle(id) {
  byId(id).setAttribute("aria-pressed", !isOn(id));
  preview(null);
}

function startReplay() {
  replay = new Replay(byId("replay"), game.game);
  replay.addEventListener("move", showPosition);
  const actions = [
    ["previous", "p", () => visit(previousFault())],
    ["next", "n", () => visit(nextFault())],
    ["show-candidates", "c", () => toggle("show-candidates")],
    ["show-owners", "o", () => toggle("show-owners")],
  ];
  for (const [id, key, action] of actions)
    byId(id).addEventListener("click", (replay.keys[key] = action));
}

async function openGame(chosen, move) {
  listed = chosen;
  const unpacked = await unpack(chosen.pack);
  if (listed !== chosen) return;
  const { review } = (game = unpacked);
  const hasOwners = review?.positions.some(({ owners }) => owners);
  byId("games").value = chosen.number;
  byId("facts").textContent = game.facts;
  byId("viewer").hidden = false;
  byId("analysis").hidden = !review;
  byId("show-owners").hidden = byId("owners-key").hidden = !hasOwners;
  byId("mistakes").replaceChildren(...(review?.sides.flatMap(sideSummary) ?? []));
  if (review) graph.draw(review);
  if (!replay) startReplay();
  replay.setGame(game.game);
  replay.load(game.board, game.course, move);
}

function followAddress(fields) {
  const number = fields.get("game");
  const chosen = data.find((each) => each.number === Number(number));
  const move = parseInt(fields.get("move"), 10);
  byId("notice").textContent = `This page has no game ${number?.slice(0, 40)}.`;
  byId("notice").hidden = number === null || Boolean(chosen);
  return openGame(chosen ?? data[0], Number.isNaN(move) ? Infinity : move);
}

async function start() {
  for (const { number, title } of data) byId("games").add(new Option(`${number}. ${title}`, number));
  byId("chooser").hidden = data.length < 2;
  byId("games").addEventListener("change", ({ target }) =>
    followAddress(new URLSearchParams({ game: target.value })),
  );
  await followAddress(address.fields);
  // Only from here on, so that the address of a page that was merely opened stays bare.
  replay.addEventListener("move", () => address.set({ game: listed.number, move: replay.shown }));
  replay.addEventListener("pause", () => address.flush());
}

start();
