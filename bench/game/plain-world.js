// The game on plain objects, for the servers that bring no tables or grid of their own.
import { eatsCell, eatsFood, FOOD_AREA, grow, move, START_RADIUS } from './rules.js';
import { truthFor } from './truth.js';

const SIDE = 128;

class Grid {
  constructor({ width, height }) {
    this.columns = Math.floor(width / SIDE) + 1;
    this.rows = Math.floor(height / SIDE) + 1;
    this.squares = Array.from({ length: this.columns * this.rows }, () => []);
  }

  place(item) {
    const square = this.squares[Math.floor(item.y / SIDE) * this.columns + Math.floor(item.x / SIDE)];
    if (square === item.square) return;
    item.square?.splice(item.square.indexOf(item), 1);
    square.push(item);
    item.square = square;
  }

  /** The items in the squares under a cell that pass `test`. */
  find(cell, test) {
    const { x, y, radius } = cell;
    const right = Math.min(this.columns - 1, Math.floor((x + radius) / SIDE));
    const bottom = Math.min(this.rows - 1, Math.floor((y + radius) / SIDE));
    const found = [];
    for (let row = Math.max(0, Math.floor((y - radius) / SIDE)); row <= bottom; row++) {
      for (let column = Math.max(0, Math.floor((x - radius) / SIDE)); column <= right; column++) {
        for (const item of this.squares[row * this.columns + column]) if (test(cell, item)) found.push(item);
      }
    }
    return found;
  }
}

/** What is eaten is moved rather than made anew, which is cheaper to run and to send. */
export class PlainWorld {
  cells = [];
  foods = [];
  frozen = false;

  constructor(load, foodMoved = () => {}) {
    this.load = load;
    this.foodMoved = foodMoved;
    this.cellGrid = new Grid(load);
    this.foodGrid = new Grid(load);
    for (let i = 0; i < load.foods; i++)
      this.foods.push(this.scatter({ x: 0.5, y: 0.5, square: undefined }, this.foodGrid));
  }

  scatter(item, grid) {
    item.x = Math.random() * this.load.width;
    item.y = Math.random() * this.load.height;
    grid.place(item);
    return item;
  }

  spawn(cell) {
    cell.radius = START_RADIUS;
    cell.targetX = undefined;
    cell.targetY = undefined;
    return this.scatter(cell, this.cellGrid);
  }

  join() {
    const cell = this.spawn({ player: this.cells.length + 1 });
    this.cells.push(cell);
    return cell;
  }

  tick() {
    if (this.frozen) return;
    for (const cell of this.cells) {
      move(cell, this.load);
      this.cellGrid.place(cell);
    }
    for (const cell of this.cells) {
      for (const food of this.foodGrid.find(cell, eatsFood)) {
        grow(cell, FOOD_AREA);
        this.foodMoved(this.scatter(food, this.foodGrid));
      }
      for (const other of this.cellGrid.find(cell, eatsCell)) {
        grow(cell, other.radius * other.radius);
        this.spawn(other);
      }
    }
  }

  freeze(own) {
    this.frozen = true;
    return truthFor(own, this.cells, this.foods, this.load);
  }
}
