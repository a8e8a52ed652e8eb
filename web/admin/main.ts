import type { TickwellError } from 'tickwell/client';
import { fromApi, saveFromApi } from '../api.js';
import { ignoreDoubleClicks } from '../double-click.js';
import { element, find } from '../element.js';
import { icon } from '../icons.js';
import { connectAsOnlooker } from '../lobby/status.js';
import { showStatus } from '../notices.js';
import '../theme.css';
import '../page.css';
import type { AdminApi } from './admin-api.js';
import { orders, whileBusy } from './deeds.js';
import { onSubmit } from './forms.js';
import { isolated } from './outcome.js';
import { reloadGames } from './reload.js';
import { bansPart } from './sections/bans.js';
import { failuresPart } from './sections/failures.js';
import { addInspector } from './sections/inspector.js';
import { nodesPart } from './sections/nodes.js';
import { pausedPart } from './sections/paused.js';
import { sessionsPart } from './sections/sessions.js';
import { sleepingPart } from './sections/sleeping.js';
import { worldsPart } from './sections/worlds.js';
import './style.css';

const REFRESH_MS = 2000;

// The session is only for who the visitor is. All that the page shows comes from the API, which checks the role.
const session = await connectAsOnlooker();

const admin: AdminApi = {
  read: (path, query) => fromApi(`/admin${path}`, session.token, query),
  order: orders(
    () => session.token,
    () => void refresh([...lists, sleeping.refresh]),
  ),
  download: (path, name) => saveFromApi(`/admin${path}`, session.token, name),
};
const inspector = addInspector(admin);
const sleeping = sleepingPart(admin, inspector.open);
const lists = [
  pausedPart(admin),
  worldsPart(admin, inspector.open, sleeping.outdate),
  failuresPart(admin),
  sessionsPart(admin),
  bansPart(admin),
];
const parts = [nodesPart(admin), inspector.refresh, sleeping.refreshIfOld, ...lists];

async function refresh(which = parts): Promise<void> {
  if (!session.account?.admin || session.status !== 'connected') return;
  const failure = await Promise.all(which.map((part) => part())).then(
    () => '',
    ({ message }: Error) => message,
  );
  if (session.status === 'connected') showStatus(failure);
}

const signIn = find<HTMLFormElement>('#sign-in');
let wasAdmin = false;

function showAccount(): void {
  const { account } = session;
  const isAdmin = account?.admin === true;
  // Nothing that was for an admin's eyes stays in the page.
  if (wasAdmin && !isAdmin) return location.reload();
  wasAdmin = isAdmin;
  signIn.hidden = isAdmin;
  find('nav').hidden = !isAdmin;
  const isMember = account?.guest === false;
  find('#sign-out').hidden = !isMember || !session.token;
  find('#sign-out').replaceChildren(
    icon('person'),
    element('bdi', { className: 'faint' }, account?.name ?? ''),
    'Sign out',
  );
  find('#standing').replaceChildren(
    ...(isMember ? [element('bdi', {}, account.name), ' is not an admin. '] : []),
    "An admin is made on the server's machine, with ",
    element('code', {}, 'tickwell users'),
    '.',
  );
  void refresh();
}

onSubmit(
  signIn,
  async ({ username, password }) => {
    find('#sign-in .problem').textContent = '';
    await session.signIn(username, password);
    signIn.reset();
  },
  (error) => {
    const isWrong = (error as TickwellError).code === 'authentication-failed';
    find('#sign-in .problem').textContent = isWrong ? 'The name or the password is wrong' : error.message;
  },
);
const announce = find<HTMLFormElement>('#announce');
onSubmit(announce, async ({ text }) => {
  await admin.order('POST /admin/announcements', `Announced to everyone: ${isolated(text)}`, { text });
  announce.reset();
});
const [signOut, reload] = [find('#sign-out'), find('#reload')];
signOut.onclick = () => whileBusy(signOut, () => session.signOut());
reload.onclick = () => whileBusy(reload, () => reloadGames(admin));

find('nav [href="#sleeping"]').onclick = () => void refresh([sleeping.refresh]);

ignoreDoubleClicks();
session.onAccount(showAccount);
showAccount();

// One refresh ends before the next is due, so a slow server is never asked more than it answers.
for (;;) {
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  if (!document.hidden) await refresh();
}
