import { isIP } from 'node:net';
import arena from '../../games/arena/rules.js';
import rps from '../../games/rps/rules.js';
import rpsDuel from '../../games/rps-duel/rules.js';
import snake from '../../games/snake/rules.js';
import snakePit from '../../games/snake-pit/rules.js';
import { WebRtcLinks } from '../../src/gateway/datagram/webrtc-links.js';
import { ClientAddresses } from '../../src/gateway/network/client-address.js';
import { UdpGateway } from '../../src/gateway/text/udp-binding.js';
import { LobbyError } from '../../src/lobby/errors.js';
import { LoadedGame } from '../../src/world/engine/loaded-game.js';
import { hosted } from '../support/in-memory/hosted.js';
import { ManualClock } from '../support/in-memory/manual-clock.js';
import { ensure, fuzz } from './harness.js';
import { mutatedLine } from './mutations.js';

fuzz('datagrams of the text protocol', () => {
  const [here, elsewhere] = ['127.0.0.1', '127.0.0.2'].map((address) => ({ address, port: 5 }));
  const token = '0123456789abcdef'.repeat(3);
  let answer = '';
  let isTaken = false;
  const gateway = new UdpGateway((text) => (answer += text), true, new ManualClock());
  const take = () => (isTaken = true);
  const session = {
    id: 17,
    from: { ip: here.address },
    token,
    address: undefined,
    admits: () => true,
    bound: take,
    receive: take,
  };
  gateway.add(session);
  gateway.receive(Buffer.from(token), elsewhere);
  const nonce = answer.slice('challenge '.length, -1);
  const corpus = ['17', '17\r\nrock', token, ` ${token}\n`, nonce, `${nonce} \nup`];
  return {
    make(dice) {
      gateway.remove(session);
      session.address = undefined;
      gateway.add(session);
      const [isBound, from] = [dice.oneIn(4), dice.pick([here, elsewhere])];
      if (isBound) gateway.receive(Buffer.from(from === here ? '17' : nonce), from);
      return { datagram: mutatedLine(corpus, dice, 1100), from, isBound };
    },
    take({ datagram, from, isBound }) {
      [answer, isTaken] = ['', false];
      gateway.receive(datagram, from);
      ensure(isBound || answer.length <= datagram.length, 'An address that is not bound gets more than it sent');
      ensure(isBound || !isTaken || datagram.includes(from === here ? '17' : nonce), 'It binds with no proof');
      return isTaken;
    },
  };
});

fuzz("the built-in games' text modes and adapters", async () => {
  const modes = [
    [arena, arena.rules.text, ['10 -20', '1 2\n300 400\r\n']],
    [arena, arena.rules.adapters['/io-game'], ['{"x":10,"y":-20}']],
    [rps, rps.rules.text, ['r', 'ps\n']],
    [rpsDuel, rpsDuel.rules.text, ['rock', 'again', 'bot']],
    [snake, snake.rules.text, ['up', '7 left\n8 down', 'state']],
    [snakePit, snakePit.rules.text, ['up', 'LEFT down']],
  ];
  let isTaken = false;
  const targets = [];
  for (const [game, mode, corpus] of modes) {
    const { check } = new LoadedGame(game, 'test');
    const run = await hosted(game);
    const { player, clientState } = run.join();
    run.clock.advance(1000);
    const view = Object.fromEntries(
      clientState.tables.map(({ name, list }) => [name, name === 'globals' ? list[0] : list]),
    );
    const client = {
      ...{ player, view: () => view, write() {}, log() {} },
      send: (name: string, payload?: object) => (isTaken = !!check.input(name, payload)),
      control: (payload: object) => (isTaken = !!check.controls(payload)),
    };
    targets.push({ open: () => mode.open(client), corpus });
  }
  return {
    make(dice) {
      const { open, corpus } = dice.pick(targets);
      return { text: mutatedLine(corpus, dice, 1024).toString(), link: open() };
    },
    take({ text, link }) {
      isTaken = false;
      link.receive(text);
      return isTaken;
    },
  };
});

fuzz('addresses that a proxy forwards', () => {
  const addresses = new ClientAddresses(['127.0.0.0/8', 'fd00::/8'], { warn() {} });
  const corpus = [
    '192.0.2.7',
    '192.0.2.7:80, 127.0.0.2',
    '[2001:db8::1]:443,fd00::1%eth0',
    '::ffff:192.0.2.7',
    '::1.2.3.4',
  ];
  return {
    make: (dice) => mutatedLine(corpus, dice, 8000).toString('latin1'),
    take(header) {
      const request = { socket: { remoteAddress: '127.0.0.1' }, headers: { 'x-forwarded-for': header } };
      const { ip, network, isLocal } = addresses.ofRequest(request);
      ensure(isIP(ip) && isIP(network.replace('/64', '')) && !isLocal, `It is taken for ${ip} in ${network}`);
      return ip !== '127.0.0.1';
    },
  };
});

fuzz('WebRTC offers', () => {
  const lines = ['v=0', 'a=mid:0', 'a=ice-ufrag:abcd', `a=ice-pwd:${'a'.repeat(24)}`];
  lines.push(`a=fingerprint:sha-256 ${Array(32).fill('0F').join(':')}`, 'a=candidate:1 1 UDP 1 127.0.0.2 9 typ host');
  let passedOn: string | undefined;
  // This stands for the native library, to show what it would be given.
  class PeerConnection {
    setRemoteDescription(offer: string) {
      passedOn = offer;
      throw new Error('It goes no further');
    }
    close() {}
  }
  const links = new WebRtcLinks({ library: { PeerConnection } }, { clock: new ManualClock() });
  return {
    make: (dice) => mutatedLine([lines.join('\r\n'), lines.join('\n')], dice, 16_384).toString(),
    take(offer) {
      passedOn = undefined;
      try {
        links.answer(offer, '127.0.0.1', () => {});
      } catch (error) {
        if (!(error instanceof LobbyError)) throw error;
      }
      ensure(/^([ -~]+\r\n){12}$/.test(passedOn) || !passedOn, `The library is given ${passedOn}`);
      return !!passedOn;
    },
  };
});
