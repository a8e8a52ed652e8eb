import type { Bot, Row, State, World } from 'tickwell';
import type { Seat } from 'tickwell/client';
import type { TestWorld } from 'tickwell/testing';
import type { auction } from './games/auction/game.js';
import type { quarry } from './games/quarry/game.js';

// Some members, such as those of a table, exist only once a generic type is given a game.

export type QuarryWorld = World<typeof quarry>;
export type QuarryRow = Row<typeof quarry, 'miners'>;
export type QuarryState = State<typeof quarry>;
export type QuarryBot = Bot<typeof quarry>;
export type QuarrySeat = Seat<typeof quarry>;
export type AuctionRules = Parameters<typeof auction.rules>[0];
export type AuctionTest = TestWorld<typeof auction>;
