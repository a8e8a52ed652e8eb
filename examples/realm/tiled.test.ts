import { expect, test } from 'vitest';
import map from './maps/town.json' with { type: 'json' };
import { townLevel } from './town/level.js';

type TiledMap = typeof map;
const WALL = 5;

const wallsOf = (copy: TiledMap) => copy.layers[1].data as number[];
const objectsOf = (copy: TiledMap) => copy.layers[2].objects as object[];

function edited(edit: (copy: TiledMap) => unknown) {
  const copy = structuredClone(map);
  edit(copy);
  return townLevel(copy);
}

test('reads the tiles of all layers, each tile of a door, and the properties of objects', () => {
  const { tiles, places } = townLevel(map);
  expect(tiles[4]).toBe('T.#___#.*..::..*.#___#.T');
  expect(places.filter(({ kind }) => kind === 'door')).toMatchObject([
    { x: 11.5, y: 1.5 },
    { x: 12.5, y: 1.5 },
  ]);
  expect(places.find(({ name }) => name === 'Gardener')).toMatchObject({ x: 6.5, y: 11.5, wander: 3 });
});

test('reads flipped tiles, groups of layers, tile objects, and the classes of Tiled 1.9', () => {
  const { tiles, places } = edited((copy) => {
    wallsOf(copy)[25] = 0x80000000 + WALL;
    objectsOf(copy).push({ id: 99, class: 'villager', gid: 1, x: 32, y: 144, width: 16, height: 16 });
    Object.assign(copy, { layers: [{ type: 'group', layers: copy.layers }] });
  });
  expect(tiles[1].slice(0, 3)).toBe('T#.');
  expect(places.at(-1)).toMatchObject({ kind: 'villager', x: 2.5, y: 8.5 });
});

test.each<[string, (copy: TiledMap) => unknown]>([
  ['it is not an orthogonal map', (copy) => Object.assign(copy, { orientation: 'isometric' })],
  ['it is infinite', (copy) => Object.assign(copy, { infinite: true })],
  ['its width must be a whole number from 1 to 64', (copy) => Object.assign(copy, { width: 65 })],
  ['the tileset a.tsx is a file of its own', (copy) => Object.assign(copy.tilesets[0], { source: 'a.tsx' })],
  ['the layer "walls" is no list of tiles', (copy) => Object.assign(copy.layers[1], { data: 'AAAA' })],
  ['the layer "walls" has 359 tiles', (copy) => wallsOf(copy).pop()],
  ['the layer "walls", column 1, line 1: tile 77 has none of these classes', (copy) => wallsOf(copy).fill(77, 25, 26)],
  ['object 1 has the class "spwan"', (copy) => Object.assign(objectsOf(copy)[0], { type: 'spwan' })],
  ['object 1 is not on the map', (copy) => Object.assign(objectsOf(copy)[0], { x: 'left' })],
  ['object 1 has the property "Says"', (copy) => Object.assign(objectsOf(copy)[0], { properties: [{ name: 'Says' }] })],
  ['the layer "walls" has an offset', (copy) => Object.assign(copy.layers[1], { offsetx: 16 })],
  ['object 1 is a polygon', (copy) => Object.assign(objectsOf(copy)[0], { polygon: [] })],
  ['object 1 is rotated', (copy) => Object.assign(objectsOf(copy)[0], { rotation: 90, width: 32 })],
  [
    'object 99 comes from the template v.tx',
    (copy) => objectsOf(copy).push({ id: 99, template: 'v.tx', x: 56, y: 120 }),
  ],
  ['it has no spawn', (copy) => objectsOf(copy).shift()],
  ['the bank at column 19, line 4 is not on open ground', (copy) => wallsOf(copy).fill(WALL, 115, 116)],
  ['no way leads from the spawn to the door at column 11, line 1', (copy) => wallsOf(copy).fill(WALL, 59, 61)],
])('refuses a map with: %s', (message, edit) => {
  expect(() => edited(edit)).toThrow(`maps/town.json: ${message}`);
});
