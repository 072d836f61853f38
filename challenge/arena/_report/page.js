// Lists the games, and hands one to the Replay. Text from the results only goes in as textContent.

const ROWS_A_PAGE = 20;
const WIDE_BOARD = 26; // With more columns than this, the list goes below the board.

const byId = (id) => document.getElementById(id);
const replay = new Replay(byId("replay"), data.game);
const address = new Address(followAddress);
const filters = byId("filters").elements;

let listed = data.games;
let page = 0;
let game = null;
let wanted = null; // the game being unpacked, which then becomes `game`

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

// One game

function player(entry, side) {
  const facts = [data.game.sides[side], `score ${game.scores[side]}`, `${game.seconds[side]} s`];
  return element("span", `${data.entries[entry]}: ${facts.join(", ")}`);
}

function saveButton([suffix, text]) {
  const button = element("button", `Save ${suffix.toUpperCase()}`);
  button.addEventListener("click", () => saveFile(`${data.name}-${game.number}.${suffix}`, text));
  return button;
}

async function openGame(chosen, move) {
  wanted = chosen;
  const [pack, index] = chosen.replay;
  const course = (await unpack(data.packs[pack]))[index];
  if (wanted !== chosen) return;
  game = chosen;
  const board = data.boards.find(({ size }) => size === game.size);
  setNotice("");
  byId("title").textContent = `Game ${game.number}, ${board.label}`;
  byId("files").replaceChildren(...Object.entries(course.files).map(saveButton));
  byId("players").replaceChildren(...game.players.map(player));
  byId("verdict").textContent = course.verdict;
  byId("output").hidden = !course.output;
  byId("output").querySelector("pre").textContent = course.output;
  replay.load(board, course, move);
  const place = listed.indexOf(game);
  byId("previous").disabled = place === 0;
  byId("next").disabled = place === listed.length - 1;
  turnTo(Math.floor(place / ROWS_A_PAGE));
}

// Says why no game is shown, in the place of one.
function setNotice(text) {
  Object.assign(byId("notice"), { textContent: text, hidden: !text });
  byId("viewer").hidden = Boolean(text);
  if (!text) return;
  game = wanted = null;
  replay.unload();
  turnTo(0);
}

async function visit(chosen) {
  await openGame(chosen);
  byId("viewer").scrollIntoView({ block: "nearest" });
}

function stepGame(step) {
  const next = listed[listed.indexOf(wanted) + step];
  if (next) visit(next);
}

async function followAddress(fields) {
  const number = fields.get("game");
  const chosen = data.games.find((each) => each.number === Number(number));
  const move = parseInt(fields.get("move"), 10);
  if (number === null) {
    if (!game && listed.length) await openGame(listed[0]);
    return;
  }
  if (!listed.includes(chosen)) setFilters({});
  if (chosen) await openGame(chosen, Number.isNaN(move) ? Infinity : move);
  else setNotice(`This report has no game ${number.slice(0, 40)}.`);
  byId(chosen ? "viewer" : "filters").scrollIntoView();
}

// The list

function matches(each, { entry, opponent, size, outcome }) {
  if (size && each.size !== size) return false;
  return [0, 1].some(
    (side) =>
      (!entry || each.players[side] === Number(entry)) &&
      (!opponent || each.players[1 - side] === Number(opponent)) &&
      (!outcome ||
        {
          won: each.winner === side,
          lost: each.winner === 1 - side,
          drawn: each.winner === null,
          forfeit: each.forfeit && each.winner === 1 - side,
          walkover: each.forfeit && each.winner === side,
        }[outcome]),
  );
}

function setFilters(values) {
  for (const select of filters) {
    select.value = values[select.name] ?? "";
    select.title = select.selectedOptions[0].text;
  }
  listed = data.games.filter((each) => matches(each, values));
}

async function filter(values) {
  setFilters(values);
  if (listed.length) return openGame(listed[0]);
  setNotice("No game matches these filters.");
  address.set({});
}

function listRow(each) {
  const names = each.players.map((entry) => data.entries[entry]);
  const texts = ["", each.size, ...names, ["1–0", "0–1"][each.winner] ?? "½–½"];
  const row = element("tr", "");
  row.append(...texts.map((text) => element("td", text)));
  for (const column of [2, 3]) row.cells[column].className = "player";
  row.firstChild.append(element("button", each.number));
  const note = ["forfeit", "resigned", "repeat"].find((key) => each[key]);
  if (note) row.lastChild.append(" ", element("small", note));
  if (each.forfeit) row.lastChild.title = each.forfeit;
  if (each === game) row.setAttribute("aria-current", "true");
  row.addEventListener("click", () => visit(each));
  return row;
}

function turnTo(number) {
  page = number;
  const first = page * ROWS_A_PAGE;
  const part = listed.slice(first, first + ROWS_A_PAGE);
  byId("rows").replaceChildren(...part.map(listRow));
  byId("count").textContent = part.length
    ? `${first + 1}–${first + part.length} of ${listed.length}`
    : "No games";
  byId("earlier").disabled = page === 0;
  byId("later").disabled = first + part.length === listed.length;
}

async function start() {
  data.entries.forEach((name, index) => {
    for (const select of [filters.entry, filters.opponent]) select.add(new Option(name, index));
  });
  for (const { label, size } of data.boards) filters.size.add(new Option(label, size));
  byId("filters").addEventListener("change", () =>
    filter(Object.fromEntries(new FormData(byId("filters")))),
  );
  for (const button of document.querySelectorAll("[data-entry]")) {
    button.addEventListener("click", async () => {
      await filter(button.dataset);
      byId("filters").scrollIntoView();
    });
  }
  byId("earlier").addEventListener("click", () => turnTo(page - 1));
  byId("later").addEventListener("click", () => turnTo(page + 1));
  byId("previous").addEventListener("click", (replay.keys.p = () => stepGame(-1)));
  byId("next").addEventListener("click", (replay.keys.n = () => stepGame(1)));
  const isWide = data.boards.some(({ cols }) => cols.length > WIDE_BOARD);
  Object.assign(byId("games"), { hidden: false, className: isWide ? "wide" : "" });
  turnTo(0);
  await followAddress(address.fields);
  // Only from here on, so that the address of a report that was merely opened stays bare.
  replay.addEventListener("move", () => address.set({ game: game.number, move: replay.shown }));
  replay.addEventListener("pause", () => address.flush());
}

start();
