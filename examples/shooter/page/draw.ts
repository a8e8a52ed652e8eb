import type { State } from 'tickwell';
import type { Seat } from 'tickwell/client';
import { HEALTH, RADIUS, type Shooter } from '../game.js';
import { TRACE_TICKS } from '../step.js';
import { ahead, type Point } from '../tiles.js';
import { type Camera, onScreen } from './camera.js';
import { COLOURS, levelPainter } from './draw-level.js';

type Pen = CanvasRenderingContext2D;
type Soldier = State<Shooter>['soldiers'][number];
type Shot = State<Shooter>['shots'][number];

const BARREL = RADIUS + 0.28;
const FALL_MS = 600;

function line(pen: Pen, from: Point, to: Point, width: number, colour: string): void {
  Object.assign(pen, { lineWidth: width, strokeStyle: colour, lineCap: 'round' });
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.lineTo(to.x, to.y);
  pen.stroke();
}

function disc(pen: Pen, { x, y }: Point, radius: number, colour: string): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function drawShot(pen: Pen, shot: Shot): void {
  const spent = shot.age / TRACE_TICKS;
  const end = ahead(shot, shot.aim, shot.length);
  const start = ahead(shot, shot.aim, Math.min(shot.length, BARREL + spent * shot.length * 0.6));
  pen.globalAlpha = 1 - spent;
  line(pen, start, end, 0.16, `${COLOURS[shot.team]}66`);
  line(pen, start, end, 0.045, '#fff6dd');
  if (shot.age < 2) disc(pen, ahead(shot, shot.aim, BARREL), 0.17, '#ffd98a');
  disc(pen, end, (shot.hit ? 0.24 : 0.09) + spent * 0.2, shot.hit ? '#ffffff' : '#ffd98a');
  pen.globalAlpha = 1;
}

function drawSoldier(pen: Pen, soldier: Soldier, isOwn: boolean): void {
  const { x, y, aim, team, health } = soldier;
  disc(pen, { x: x + 0.05, y: y + 0.09 }, RADIUS + 0.04, '#00000059');
  line(pen, soldier, ahead(soldier, aim, BARREL - 0.06), 0.14, '#e8edf4');
  if (isOwn) disc(pen, soldier, RADIUS + 0.05, '#ffffff');
  disc(pen, soldier, RADIUS, COLOURS[team]);
  const visor = ahead(soldier, aim, 0.15);
  line(pen, ahead(visor, aim + Math.PI / 2, 0.14), ahead(visor, aim - Math.PI / 2, 0.14), 0.13, '#0d121b');
  if (health >= HEALTH) return;
  for (let pip = 0; pip < HEALTH; pip++) {
    pen.fillStyle = pip < health ? COLOURS[team] : '#ffffff30';
    pen.fillRect(x + (pip - HEALTH / 2) * 0.22 + 0.02, y + RADIUS + 0.18, 0.18, 0.09);
  }
}

/** Returns a function that draws one frame. */
export function painter(canvas: HTMLCanvasElement, seat: Seat<Shooter>) {
  const pen = canvas.getContext('2d', { alpha: false }) as Pen;
  const drawLevel = levelPainter(seat.level);
  const falls = new Map<Soldier, number>();
  // A soldier who steps into the fog is removed too, as 'left-view'.
  seat.onRemove('soldiers', (soldier, how) => {
    if (how !== 'destroyed') return;
    falls.set(soldier, performance.now());
    setTimeout(() => falls.delete(soldier), FALL_MS);
  });

  return ({ soldiers, shots, members }: State<Shooter>, camera: Camera): void => {
    const density = Math.min(2, devicePixelRatio);
    const [width, height] = [innerWidth, innerHeight].map((length) => Math.round(length * density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.setTransform(density, 0, 0, density, 0, 0);
    pen.fillStyle = '#070a10';
    pen.fillRect(0, 0, innerWidth, innerHeight);

    pen.save();
    pen.transform(camera.scale, 0, 0, camera.scale, camera.x, camera.y);
    const own = soldiers.find(({ player }) => player === seat.player);
    const mates = soldiers.filter(
      (soldier) => soldier !== own && !soldier.faded && soldier.team === seat.mine.members[0]?.team,
    );
    drawLevel(pen, own, mates);
    for (const [soldier, fellAt] of falls) {
      const spent = Math.min(1, (performance.now() - fellAt) / FALL_MS);
      pen.globalAlpha = 0.7 * (1 - spent);
      disc(pen, soldier, RADIUS + Math.sqrt(spent), COLOURS[soldier.team]);
    }
    for (const soldier of soldiers) {
      pen.globalAlpha = soldier.faded ? 0.3 : 1;
      drawSoldier(pen, soldier, soldier === own);
    }
    pen.globalAlpha = 1;
    for (const shot of shots) drawShot(pen, shot);
    pen.restore();

    Object.assign(pen, { font: '600 12px system-ui, sans-serif', textAlign: 'center', fillStyle: '#e8edf4cc' });
    for (const soldier of soldiers) {
      if (soldier === own) continue;
      const { x, y } = onScreen(camera, { x: soldier.x, y: soldier.y - BARREL });
      pen.fillText(members.find(({ player }) => player === soldier.player)?.name ?? '', x, y - 2, 140);
    }
  };
}
