// The value after each move, as the first side's share of a strip. Its units are moves and values.

class Graph {
  #svg = shape("svg", {
    role: "img",
    "aria-label": "The value after each move",
    preserveAspectRatio: "none",
  });
  #cursor = shape("path", { class: "cursor" });
  #length = 1;

  // `choose` gets the number of moves at the place that is clicked, or dragged to.
  constructor(root, choose) {
    root.append(this.#svg);
    const point = ({ clientX }) => {
      const { x, width } = this.#svg.getBoundingClientRect();
      choose(Math.round(((clientX - x) / width) * this.#length));
    };
    this.#svg.addEventListener("click", point);
    this.#svg.addEventListener("pointermove", (event) => event.buttons && point(event));
  }

  // For each position, its value for the first side, and the `move` that was made in it.
  draw({ values, positions }) {
    const length = (this.#length = Math.max(positions.length - 1, 1));
    const points = values.map((value, count) => `${count} ${-value}`);
    const dots = positions.flatMap(({ move }, count) => {
      const d = `M${points[count + 1]}h0`;
      const names = move?.grade ? ["rim", `fault ${move.grade}`] : [];
      return names.map((name) => shape("path", { class: name, d }));
    });
    this.#svg.setAttribute("viewBox", `0 -1.1 ${length} 2.2`);
    this.#svg.replaceChildren(
      shape("path", { class: "share", d: `M0 1.1L${points.join("L")}H${length}V1.1z` }),
      shape("path", { class: "even", d: `M0 0H${length}` }),
      this.#cursor,
      ...dots,
    );
  }

  show(count) {
    this.#cursor.setAttribute("d", `M${count} -1.1v2.2`);
  }
}
