// A board as SVG, with its pieces, coordinates and marks. A cell is row * columns + column.

const LARGEST_CELL_PIXELS = 64;
const ZOOMED_CELL_PIXELS = 30;
const LABEL_PIXELS = 12;
const ROW_HEIGHT = Math.sqrt(3) / 2;

// Lengths are in cells. Paths start from a cell's centre.
const circle = (r) => `m${-r} 0a${r} ${r} 0 0 0 ${2 * r} 0a${r} ${r} 0 0 0 ${-2 * r} 0`;
const square = (r) => `m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}z`;
const GRIDS = {
  squares: { slant: 0, height: 1, rim: 0.52, outline: square(0.5), under: () => [] },
  hexagons: {
    slant: 0.5,
    height: ROW_HEIGHT,
    rim: 1,
    outline: "m0-.577l.5.289v.577l-.5.289l-.5-.289v-.577z",
    under: (view) => edges(view),
  },
  lines: { slant: 0, height: 1, rim: 0.6, outline: "", under: (view) => [slab(view), lines(view)] },
  holes: { slant: 0, height: 1, rim: 0.6, outline: circle(0.41), under: (view) => [slab(view)] },
};
const MARKS = { disc: [circle, 0.8], ring: [circle, 0.6], square: [square, 0.36] };

function shape(tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

// Four triangles in the sides' colours, of which only the rims show from under the cells.
function edges(view) {
  const last = view.cols.length - 1;
  const [low, high] = [-view.grid.rim, last + view.grid.rim];
  const corners = [
    [low, low],
    [low, high],
    [high, high],
    [high, low],
  ];
  return corners.map((corner, index) => {
    const places = [corner, corners[(index + 1) % 4], [last / 2, last / 2]];
    const points = places.map((place) => view.centre(...place)).join(" ");
    return shape("polygon", { class: `edge edge${index % 2}`, points });
  });
}

function slab({ rows, cols, grid: { rim } }) {
  const [width, height] = [cols, rows].map((names) => names.length - 1 + 2 * rim);
  return shape("rect", { class: "slab", x: -rim, y: -rim, width, height, rx: 0.15 });
}

function lines({ rows, cols }) {
  const across = rows.map((_, row) => `M0 ${row}H${cols.length - 1}`);
  const down = cols.map((_, col) => `M${col} 0V${rows.length - 1}`);
  return shape("path", { class: "cells", d: [...across, ...down].join("") });
}

class BoardView {
  rows = []; // their names
  cols = [];
  zoomed = false;
  #root;
  #frame = Object.assign(document.createElement("div"), { className: "frame" });
  #svg = shape("svg", { class: "board", role: "img", "aria-label": "The board" });
  #coordinates = shape("svg", { class: "coordinates", "aria-hidden": true });
  #corner = [0, 0]; // the top left of the picture, in cells
  #pixels = 1; // of a cell

  // Fills an empty element. `style` is the game's DrawingStyle.
  constructor(root, style) {
    this.#root = root;
    root.classList.add("view");
    root.append(this.#frame, this.#coordinates);
    this.#frame.append(this.#svg);
    this.#frame.addEventListener("scroll", () => this.#drawCoordinates());
    addEventListener("resize", () => this.fit());
    this.setStyle(style);
  }

  // For the boards that are set from now on.
  setStyle(style) {
    this.grid = GRIDS[style.grid];
    for (const name of Object.keys(GRIDS)) this.#root.classList.toggle(name, name === style.grid);
    const colours = { ground: style.ground, grid: style.ink, ...style.pieces };
    for (const [name, colour] of Object.entries(colours))
      document.documentElement.style.setProperty(`--colour-${name}`, colour);
  }

  centre(row, col) {
    return [col + row * this.grid.slant, row * this.grid.height];
  }

  nameOf(cell) {
    const [row, col] = this.#placeOf(cell);
    return this.cols[col] + this.rows[row];
  }

  // The cell under a pointer event, or undefined.
  cellAt({ clientX, clientY }) {
    const box = this.#svg.getBoundingClientRect();
    const x = this.#corner[0] + (clientX - box.x) / this.#pixels;
    const row = Math.round((this.#corner[1] + (clientY - box.y) / this.#pixels) / this.grid.height);
    const col = Math.round(x - row * this.grid.slant);
    return row in this.rows && col in this.cols ? row * this.cols.length + col : undefined;
  }

  // An empty board with these names of rows and columns. The element must be on show by now.
  setBoard({ rows, cols }) {
    Object.assign(this, { rows, cols });
    const cells = [...Array(rows.length * cols.length).keys()];
    this.#svg.replaceChildren(
      ...this.grid.under(this),
      shape("path", { class: "cells", d: this.#pathAt(cells, this.grid.outline) }),
      ...["rims", "side0", "side1", "turned", "last"].map((name) => shape("path", { class: name })),
      shape("g", { class: "marks" }),
    );
    this.fit();
  }

  // Each side's cells; and those that the last move took and changed. Marks are taken off.
  setPieces(pieces, placed, turned) {
    const draw = (name, cells, drawn = "h0") =>
      this.#svg.querySelector(`.${name}`).setAttribute("d", this.#pathAt(cells, drawn));
    draw("side0", pieces[0]);
    draw("rims", pieces[1]);
    draw("side1", pieces[1]);
    draw("turned", turned);
    draw("last", placed, circle(0.5));
    this.#svg.querySelector(".marks").replaceChildren();
    this.#follow();
  }

  // Draws on cells, until the pieces next change. Only `cells` is needed.
  //   shape    "disc", "ring", "square", or "line" through the cells in their order
  //   size     its width, in cells
  //   colour   any of CSS; or `side`, 0 or 1, for that side's colour
  //   opacity  from 0 to 1
  //   text     up to four letters, over the shape if there is one
  mark({ cells, shape: kind, size, colour, side, opacity = 1, text }) {
    const marks = this.#svg.querySelector(".marks");
    if (kind && cells.length) {
      const [outline, usual] = MARKS[kind] ?? [];
      const d = outline
        ? this.#pathAt(cells, outline((size ?? usual) / 2))
        : `M${cells.map((cell) => this.#pointOf(cell)).join("L")}h0`;
      const node = shape("path", { class: `mark ${kind}`, d, opacity });
      node.style.color = colour ?? (side === undefined ? "" : `var(--colour-${side})`);
      marks.append(node);
    }
    for (const cell of text === undefined ? [] : cells) {
      // Browsers draw badly, or enlarge, a font that is set under a pixel high.
      const transform = `translate(${this.#pointOf(cell)}) scale(.02)`;
      marks.append(shape("text", { transform, "font-size": text.length > 2 ? 15 : 28 }, text));
    }
  }

  // Scales the board to the room that it has, or beyond that when zoomed.
  fit() {
    const { rim } = this.grid;
    const [left, top] = (this.#corner = this.centre(-rim, -rim));
    const [right, bottom] = this.centre(this.rows.length - 1 + rim, this.cols.length - 1 + rim);
    const [width, height] = [right - left, bottom - top];
    this.#root.classList.toggle("zoomed", this.zoomed);
    this.#root.style.width = "";
    if (!this.rows.length || !this.#frame.offsetWidth) return;
    const tallest = parseFloat(getComputedStyle(this.#frame).maxHeight);
    const fit = Math.min(this.#frame.offsetWidth / width, tallest / height, LARGEST_CELL_PIXELS);
    this.#pixels = this.zoomed ? Math.max(ZOOMED_CELL_PIXELS, fit * 1.5) : fit;
    this.#svg.setAttribute("viewBox", [left, top, width, height].join(" "));
    this.#svg.setAttribute("width", width * this.#pixels);
    this.#svg.setAttribute("height", height * this.#pixels);
    const bar = this.#frame.offsetWidth - this.#frame.clientWidth;
    this.#root.style.width = `${this.#frame.offsetLeft + Math.ceil(width * this.#pixels) + bar}px`;
    this.#follow();
    this.#drawCoordinates();
  }

  #placeOf(cell) {
    return [Math.floor(cell / this.cols.length), cell % this.cols.length];
  }

  #pointOf(cell) {
    return this.centre(...this.#placeOf(cell)).map((value) => value.toFixed(2));
  }

  #pathAt(cells, drawn) {
    return cells.map((cell) => `M${this.#pointOf(cell)}${drawn}`).join("");
  }

  // Keeps the last move in the frame.
  #follow() {
    const [frame, last] = [this.#frame, this.#svg.querySelector(".last")];
    if (!this.zoomed || !last.getAttribute("d")) return;
    const [inner, outer] = [last.getBoundingClientRect(), frame.getBoundingClientRect()];
    const [x, y] = [inner.x - outer.x, inner.y - outer.y];
    const [right, bottom] = [frame.clientWidth - inner.width, frame.clientHeight - inner.height];
    if (x < 0 || y < 0 || x > right || y > bottom) {
      frame.scrollBy(x - right / 2, y - bottom / 2);
      this.#drawCoordinates();
    }
  }

  // Names stand beside the board's edge, or where their row or column leaves the frame. They keep
  // their size, so small cells get one only now and then.
  #drawCoordinates() {
    const { offsetLeft, offsetTop, scrollLeft, scrollTop, clientWidth, clientHeight } = this.#frame;
    const [pixels, { rim, height }] = [this.#pixels, this.grid];
    const inFrame = (row, col) => {
      const [x, y] = this.centre(row, col).map((value, axis) => value - this.#corner[axis]);
      return [x * pixels - scrollLeft, y * pixels - scrollTop];
    };
    const topRow = (scrollTop - offsetTop / 2) / pixels / height - rim;
    const every = (pitch, letters) => Math.ceil((LABEL_PIXELS * (0.4 + 0.6 * letters)) / pitch);
    const label = (kind, name, x, y) =>
      shape("text", { class: kind, x: x + offsetLeft, y: y + offsetTop }, name);
    const labels = [];
    this.cols.forEach((name, col) => {
      const [x] = inFrame(topRow, col);
      if (col % every(pixels, this.cols.at(-1).length) || x < -offsetLeft / 2) return;
      if (x <= clientWidth) labels.push(label("col", name, x, -offsetTop / 2));
    });
    this.rows.forEach((name, row) => {
      const [x, y] = inFrame(row, -rim);
      if (row % every(pixels * height, 1) || y < 0 || y > clientHeight) return;
      labels.push(label("row", name, Math.max(x, 0) - offsetLeft / 2, y));
    });
    this.#coordinates.replaceChildren(...labels);
  }
}
