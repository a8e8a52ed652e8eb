const SIDE = 128;

const covers = (span, { column, row }) =>
  column >= span.left && column <= span.right && row >= span.top && row <= span.bottom;

/** Feeds each client's `StateView`. Work is done only when an item, or the edge of a view, crosses into another square. */
export class ViewGrid {
  constructor({ width, height, view }) {
    this.view = view;
    this.columns = Math.floor(width / SIDE) + 1;
    this.rows = Math.floor(height / SIDE) + 1;
    this.squares = Array.from({ length: this.columns * this.rows }, (_, i) => ({
      column: i % this.columns,
      row: Math.floor(i / this.columns),
      items: [],
      viewers: [],
    }));
  }

  viewer(stateView) {
    return { stateView, span: { left: 0, right: -1, top: 0, bottom: -1 } };
  }

  place(item) {
    const from = item.viewSquare;
    const to = this.squares[Math.floor(item.y / SIDE) * this.columns + Math.floor(item.x / SIDE)];
    if (from === to) return;
    const { synced } = item;
    item.viewSquare = to;
    if (from) {
      from.items.splice(from.items.indexOf(synced), 1);
      for (const { span, stateView } of from.viewers) if (!covers(span, to)) stateView.remove(synced);
    }
    to.items.push(synced);
    for (const { span, stateView } of to.viewers) if (!from || !covers(span, from)) stateView.add(synced);
  }

  look(viewer, { x, y }) {
    const { span: before, stateView } = viewer;
    const left = Math.max(0, Math.floor((x - this.view.width / 2) / SIDE));
    const right = Math.min(this.columns - 1, Math.floor((x + this.view.width / 2) / SIDE));
    const top = Math.max(0, Math.floor((y - this.view.height / 2) / SIDE));
    const bottom = Math.min(this.rows - 1, Math.floor((y + this.view.height / 2) / SIDE));
    if (left === before.left && right === before.right && top === before.top && bottom === before.bottom) return;
    viewer.span = { left, right, top, bottom };
    for (const { items, viewers } of this.onlyIn(before, viewer.span)) {
      viewers.splice(viewers.indexOf(viewer), 1);
      for (const item of items) stateView.remove(item);
    }
    for (const { items, viewers } of this.onlyIn(viewer.span, before)) {
      viewers.push(viewer);
      for (const item of items) stateView.add(item);
    }
  }

  onlyIn(span, other) {
    const found = [];
    for (let row = span.top; row <= span.bottom; row++) {
      const shared = row >= other.top && row <= other.bottom;
      for (let column = span.left; column <= span.right; column++) {
        if (shared && column >= other.left && column <= other.right) column = other.right;
        else found.push(this.squares[row * this.columns + column]);
      }
    }
    return found;
  }
}
