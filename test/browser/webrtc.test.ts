import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { pageOf, steerAway, watch } from '../support/browser/arena-page.js';
import { browser, press, seated, shows, tab } from '../support/browser/browser.js';
import { serverProcess } from '../support/process/servers.js';

/** Lets a test see a page's data channel, and cut it as a firewall would. */
const TAP = `
  window.channel = { received: 0, cut: false };
  const create = RTCPeerConnection.prototype.createDataChannel;
  RTCPeerConnection.prototype.createDataChannel = function (...args) {
    const made = create.apply(this, args);
    const send = made.send.bind(made);
    Object.assign(channel, { ordered: made.ordered, maxRetransmits: made.maxRetransmits });
    made.send = (data) => channel.cut || send(data);
    made.addEventListener('message', (event) => (channel.cut ? event.stopImmediatePropagation() : channel.received++));
    return made;
  };`;

async function playing(context, ...flags: string[]) {
  const { profile: newProfile, open } = await browser(context);
  const profile = await newProfile();
  await profile.addInitScript(TAP);
  const server = await serverProcess('--games', 'arena', ...flags);
  const page = await tab(profile, pageOf(server));
  const { world, name } = await seated(page);
  await press(page, 'Connection');
  const { cellOf } = await watch(server, world);
  return { server, open, page, steer: () => steerAway(page, () => cellOf(name)), cell: () => cellOf(name) };
}

test('pages play arena over data channels on one port, and fall back when a channel is cut', async (context) => {
  const { server, open, page, steer, cell } = await playing(context);
  const second = await open(pageOf(server));
  await press(second, 'Connection');
  await shows(second, '#stats', 'WebRTC');
  await page.bringToFront();
  await shows(page, '#stats', 'WebRTC');
  const before = await page.evaluate('channel.received');
  await steer();
  expect(await page.evaluate('channel')).toMatchObject({ ordered: false, maxRetransmits: 0 });
  expect(await page.evaluate('channel.received')).toBeGreaterThan(before + 10);

  const { player } = cell();
  await page.evaluate('channel.cut = true');
  await steer();
  await shows(page, '#stats', 'WebSocket');
  expect(cell().player).toBe(player);
  expect(server.log()).not.toContain('disconnected');
  expect(await server.stop('SIGTERM')).toMatchObject({ code: 0 });
});

test('a page plays over the data channel through lag and loss', async (context) => {
  const { page, steer } = await playing(context, '--lag', '150', '--loss', '10%');
  await shows(page, '#stats', /WebRTC · \d{3,} ms · \d+% loss/);
  await steer();
  expect(await page.getAttribute('body', 'data-status')).toBe('playing');
});

test.for(['turned off', 'unreachable', 'on a taken port'])(
  'with WebRTC %s, a page plays on its socket',
  async (how, context) => {
    const taken = createSocket('udp4').bind(0, '127.0.0.1');
    onTestFinished(() => void taken.close());
    await once(taken, 'listening');
    const flags = {
      'turned off': ['--no-webrtc'],
      unreachable: ['--public-address', '127.0.0.2'],
      'on a taken port': ['--webrtc-port', String(taken.address().port)],
    }[how];
    const { page, steer } = await playing(context, ...flags);
    await steer();
    expect(await page.innerText('#stats')).toContain('WebSocket');
    expect(await page.evaluate('channel.received')).toBe(0);
  },
);
