import type { State } from 'tickwell';
import { type Dungeon, HERO_HEALTH, MONSTER_HEALTH } from '../../dungeon/game.js';
import { distance, type Point, REACH } from '../../tiles.js';
import type { Town } from '../game.js';
import type { Brush } from './brush.js';

/** How long a blow shows. */
const BLOW_MS = 250;

type BrushAt = (point: Point) => Brush;

function person({ oval }: Brush, coat: string): void {
  oval('#0004', 0, 0.32, 0.3, 0.1);
  oval(coat, 0, 0.08, 0.26, 0.28);
  oval('#f3d2ae', 0, -0.26, 0.19);
  for (const x of [-0.07, 0.07]) oval('#17141f', x, -0.25, 0.025);
}

function healthBar({ box }: Brush, share: number): void {
  box('#17141f', -0.35, 0.45, 0.7, 0.11);
  box(share > 0.3 ? '#7bd86b' : '#ef6079', -0.33, 0.47, 0.66 * share, 0.07);
}

export function drawHeroes(
  at: BrushAt,
  heroes: readonly (Point & { account: number; name: string })[],
  own: Point,
): void {
  for (const hero of heroes.toSorted((a, b) => a.y - b.y)) {
    person(at(hero), `hsl(${(hero.account * 137) % 360} 60% 52%)`);
    at(hero).label(hero === own ? '#f2c14e' : '#fff', hero.name, -0.55);
  }
}

export function drawTown(at: BrushAt, { npcs }: State<Town>, own: Point): void {
  for (const npc of npcs) {
    const brush = at(npc);
    person(brush, npc.kind === 'shopkeeper' ? '#f3eee2' : '#8a6d4b');
    brush.oval('#5c4426', 0, -0.4, 0.26, 0.08);
    brush.label('#cfe8c0', npc.says && distance(npc, own) <= REACH ? `“${npc.says}”` : npc.name, -0.6);
  }
}

export function drawDungeon(at: BrushAt, { loot, monsters, heroes }: State<Dungeon>, time: number): void {
  for (const pile of loot) {
    const { oval } = at(pile);
    for (const x of [-0.15, 0.15, 0]) oval(x ? '#d9a52e' : '#f2c14e', x, x ? 0.12 : 0, 0.16, 0.12);
    if (pile.goods.gem || pile.goods.potion) oval(pile.goods.gem ? '#5fe0d0' : '#ef6079', 0.12, -0.12, 0.11);
  }
  for (const monster of monsters) {
    const brush = at(monster);
    const wobble = Math.sin(time / 180 + monster.id) * 0.03;
    brush.oval(time - monster.struckAt < BLOW_MS ? '#ef6079' : '#8ed04c', 0, 0.08, 0.36 + wobble, 0.28 - wobble);
    for (const x of [-0.12, 0.12]) brush.oval('#17141f', x, 0.02, 0.05);
    healthBar(brush, monster.health / MONSTER_HEALTH);
  }
  for (const hero of heroes) {
    if (hero.struckAt && time - hero.struckAt < BLOW_MS) at(hero).oval('#fff4', 0, 0, 1.1);
    healthBar(at(hero), hero.health / HERO_HEALTH);
  }
}
