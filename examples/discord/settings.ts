function setting(name: string, meaning: string, leastLength = 1): string {
  const value = process.env[name]?.trim() ?? '';
  if (value.length >= leastLength) return value;
  console.error(`Set ${name} to ${meaning}`);
  process.exit(1);
}

export const API = setting('DISCORD_API', "the address of Discord's API, as docs/guides/discord.md gives it").replace(
  /\/$/,
  '',
);
export const CLIENT_ID = setting('DISCORD_CLIENT_ID', "your application's client id");
export const CLIENT_SECRET = setting('DISCORD_CLIENT_SECRET', "your application's client secret");
export const BOT_TOKEN = setting('DISCORD_BOT_TOKEN', "the token of your application's bot");
setting('PASS_SECRET', 'a random text of at least 32 characters', 32);

/** Where Discord's proxy serves the page. */
export const ACTIVITY_ORIGIN = process.env.ACTIVITY_ORIGIN ?? `https://${CLIENT_ID}.discordsays.com`;
