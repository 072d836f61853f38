// A game on a BoardView, with buttons and keys to step through it. replay.py makes its data.
//
//   const replay = new Replay(element, data.game);          // game_data()
//   replay.addEventListener("move", () => replay.view.mark({ cells: [0], shape: "ring" }));
//   replay.load(data.board, data.moves);                    // board_data(), play_through()
//
// The event "move" follows each change of position; `shown` is then the number of moves made.
// The event "pause" comes when playing stops.

const ADDRESS_MILLISECONDS = 350;

// The reverse of pack() in replay.py, for JSON.
async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (char) => char.charCodeAt(0));
  const stream = new ReadableStream({
    start(controller) {
      controller.enqueue(bytes);
      controller.close();
    },
  });
  return new Response(stream.pipeThrough(new DecompressionStream("deflate"))).json();
}

function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// The part of the page's address after #, as a way to link to a position.
class Address {
  #wanted = null;
  #resting = null;

  // `follow` gets the fields, as URLSearchParams, when the reader changes them.
  constructor(follow) {
    addEventListener("hashchange", () => {
      this.#wanted = null;
      follow(this.fields);
    });
  }

  get fields() {
    return new URLSearchParams(location.hash.slice(1));
  }

  // Browsers limit how often a page may change its address, so of many changes some are skipped.
  set(fields) {
    this.#wanted = `#${new URLSearchParams(fields)}`;
    if (!this.#resting) this.flush();
  }

  flush() {
    clearTimeout(this.#resting);
    this.#resting = null;
    if (this.#wanted === null) return;
    history.replaceState(null, "", this.#wanted);
    this.#wanted = null;
    this.#resting = setTimeout(() => this.flush(), ADDRESS_MILLISECONDS);
  }
}

class Replay extends EventTarget {
  shown = 0;
  // By KeyboardEvent.key in lower case. A page may add its own.
  keys = {
    arrowleft: (stride) => this.goTo(this.shown - stride),
    arrowright: (stride) => this.goTo(this.shown + stride),
    home: () => this.goTo(0),
    end: () => this.goTo(Infinity),
    " ": () => (this.#playing ? this.pause() : this.play()),
    z: () => this.zoom(!this.view.zoomed),
  };
  #root;
  #game;
  #course = null;
  #playing = null;
  #hasTabbed = false;

  // Fills an empty element.
  constructor(root, game) {
    super();
    [this.#root, this.#game] = [root, game];
    root.classList.add("replay");
    root.append(document.getElementById("replay-parts").content.cloneNode(true));
    this.view = new BoardView(this.#part("view"), game.style);
    for (const button of root.querySelectorAll("[data-key]"))
      button.addEventListener("click", () => this.keys[button.dataset.key](1));
    this.#part("slider").addEventListener("input", ({ target }) => this.goTo(Number(target.value)));
    for (const type of ["pointermove", "pointerdown"])
      this.#part("frame").addEventListener(type, (event) => this.#point(this.view.cellAt(event)));
    this.#part("frame").addEventListener("mouseleave", () => this.#point(undefined));
    addEventListener("keydown", (event) => this.#onKey(event));
    for (const type of ["pointerdown", "click", "change"])
      addEventListener(type, () => (this.#hasTabbed = false), true);
  }

  get length() {
    return this.#course?.moves.length ?? 0;
  }

  // Before loading a game of another kind.
  setGame(game) {
    this.#game = game;
    this.view.setStyle(game.style);
  }

  // Beside what play_through() gives, `course` may have an `ending`, as from ending.py, the number
  // of moves that were a set `opening`, and `setUps`: each a new `start` and `turn`, `after` so many
  // moves. The element must be on show by now.
  load(board, course, move = Infinity) {
    this.pause();
    this.#course = course;
    this.#part("slider").max = this.length;
    this.#point(undefined);
    this.view.setBoard(board);
    this.#show(move);
  }

  unload() {
    this.pause();
    this.#course = null;
  }

  goTo(count) {
    this.pause();
    this.#show(count);
  }

  play() {
    this.goTo(this.shown < this.length ? this.shown : 0);
    this.#part("play").setAttribute("aria-pressed", true);
    const step = () => (this.shown < this.length ? this.#show(this.shown + 1) : this.pause());
    this.#playing = setInterval(step, Math.max(40, Math.min(500, 30000 / this.length)));
  }

  pause() {
    if (!this.#playing) return;
    clearInterval(this.#playing);
    this.#playing = null;
    this.#part("play").setAttribute("aria-pressed", false);
    this.dispatchEvent(new Event("pause"));
  }

  zoom(on) {
    this.#part("zoom").setAttribute("aria-pressed", on);
    this.view.zoomed = on;
    this.view.fit();
  }

  #part(name) {
    return this.#root.querySelector(`.${name}`);
  }

  #point(cell) {
    const name = cell === undefined ? "" : this.view.nameOf(cell);
    this.#part("pointed").textContent = this.#part("frame").title = name;
  }

  // The last set-up before the position after so many moves.
  #setUp(count) {
    const { start, turn, setUps } = this.#course;
    return setUps?.findLast(({ after }) => after <= count) ?? { start, turn, after: 0 };
  }

  // Each side's cells after so many moves, and those that the last one changed beside its own.
  #position(count) {
    const { start, turn, after } = this.#setUp(count);
    const owners = new Uint8Array(this.view.rows.length * this.view.cols.length);
    start.forEach((cells, side) => cells.forEach((cell) => (owners[cell] = 1 + side)));
    let turned = [];
    this.#course.moves.slice(after, count).forEach(([placed, ...changes], ply) => {
      if (typeof placed === "number") owners[placed] = 1 + ((turn + ply) % 2);
      let cell = 0;
      turned = changes.map((change) => {
        cell += Math.floor(change / 3);
        owners[cell] = change % 3;
        return cell;
      });
    });
    const pieces = [[], []];
    owners.forEach((owner, cell) => owner && pieces[owner - 1].push(cell));
    return [pieces, turned];
  }

  #show(count) {
    const { moves, opening, ending } = this.#course;
    const shown = (this.shown = Math.max(0, Math.min(count, this.length)));
    const [pieces, turned] = this.#position(shown);
    const [placed] = moves[shown - 1] ?? [];
    this.view.setPieces(pieces, typeof placed === "number" ? [placed] : [], turned);

    let text = `Move ${shown} of ${this.length}`;
    if (shown) {
      const move = { pass: "passes", swap: "swaps" }[placed] ?? this.view.nameOf(placed);
      const { turn, after } = this.#setUp(shown - 1);
      text += `: ${this.#game.sides[(turn + shown - 1 - after) % 2]} ${move}`;
      if (shown <= opening) text += " (set opening)";
    }
    if (this.#game.counts) text += ` · ${pieces[0].length}–${pieces[1].length}`;
    this.#part("position").textContent = text;
    this.#part("slider").value = shown;

    const end = shown === this.length ? ending : null;
    this.#part("ending").textContent = end?.text ?? "";
    end?.marks.forEach((mark) => this.view.mark(mark));
    this.dispatchEvent(new Event("move"));
  }

  // The keys are the replay's wherever the focus is. Only a control that has just been reached by
  // Tab keeps Space, so that the page can be worked without a mouse.
  #onKey(event) {
    if (event.key === "Tab") this.#hasTabbed = true;
    const action = this.keys[event.key.toLowerCase()];
    const isOnControl = event.target.matches?.("select, button, summary");
    if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
    if (event.target.matches?.("textarea, input:not([type=range])")) return;
    if (event.key === " " && isOnControl && this.#hasTabbed) return;
    if (!this.#course && !isOnControl) return;
    event.preventDefault();
    // Firefox lets a list change, and a button be pressed, by a key whose default was prevented.
    if (isOnControl) event.target.blur();
    if (!this.#course) return;
    action(event.shiftKey ? 10 : 1);
    this.#root.scrollIntoView({ block: "nearest" });
  }
}
