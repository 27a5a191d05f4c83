// For a moment after a deploy, a new Worker talks to objects that run the old code, or an old isolate has new secrets.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { arrival, subscribed } from '../harness/hosts.ts';
import { assertRefused, createWard, createWardWithDose, send, startServer } from '../harness/index.ts';
import { patchedBuild } from '../harness/patched.ts';

const startWith = (epilogue) => startServer({ root: patchedBuild('', epilogue) });

/** Adds to a message what the next release might, when a write's words ask it to. */
const NEWER_WORKER = `{
  const { receive } = built.Patient.prototype;
  built.Patient.prototype.receive = function (bytes, retry) {
    const message = JSON.parse(new TextDecoder().decode(bytes));
    const write = message.Write?.write;
    if (write) {
      message.Write.trace = 'abc';
      Object.assign(write, { ladder: null, translated: write.value.includes('translated') });
    }
    return receive.call(this, new TextEncoder().encode(JSON.stringify(message)), retry);
  };
}`;
/** The runtime gives RPC only to a class that extends its own. */
const OBJECTS_WITHOUT_RPC = `{
  const Shared = Object.getPrototypeOf(built.Patient);
  Object.setPrototypeOf(Shared, class {});
  Object.setPrototypeOf(Shared.prototype, Object.prototype);
}`;
const NEW_ADMIN_TOKEN = 'a-new-admin-token-of-more-than-32-characters';
/** The runtime gives a new `env` to an isolate that it keeps through a change of secrets. */
const NEW_SECRETS = `{
  const { fetch } = built.default.prototype;
  built.default.prototype.fetch = function (request) {
    const env = request.headers.has('x-deployed') ? { ...this.env, UNSAY_ADMIN_TOKEN: '${NEW_ADMIN_TOKEN}' } : this.env;
    return fetch.call({ env, ctx: this.ctx }, request);
  };
}`;
const { patient, listener } = await createWard(await startWith(NEWER_WORKER));

test('an old object serves a write whose new fields ask for nothing', async () => {
  const { uri } = await patient.write('dose', 'One tablet.');
  assert.equal((await listener.read(uri)).meta.value, 'One tablet.');
});

test('it stores nothing of a write that it could only half honour, and says which field and when to try again', async () => {
  const reply = await patient.tryWrite('diet', 'This is translated.');
  assertRefused(reply, 409, 'upgrading', 'translated');
  assert.ok(Number(reply.headers.get('retry-after')) > 0);
  assert.equal(await patient.head('diet'), 0);
});

test('objects from a release without RPC still take a write, correct a listener and give their refusals', async () => {
  const ward = await createWardWithDose(await startWith(OBJECTS_WITHOUT_RPC));
  const { stream } = await subscribed(ward.listener, [ward.uri], { inline: true });
  const pushed = await arrival(stream, await ward.patient.write('dose', 'Take two tablets.'));
  assert.match(pushed.json.params._meta['unsay/retraction'], /Take two tablets/);
  assertRefused(await ward.patient.tryWrite('dose', { value: 'Three.', expectedVersion: 1 }), 409, 'version_conflict');
});

test('an admin token that was replaced stops working in an isolate that outlives the change', async () => {
  const server = await startWith(NEW_SECRETS);
  const status = async (token, headers) => (await send(`${server.url}/api/teams/none`, { token, headers })).status;
  const deployed = { 'x-deployed': 'yes' };
  assert.equal(await status(server.adminToken, {}), 404);
  assert.equal(await status(server.adminToken, deployed), 401);
  assert.equal(await status(NEW_ADMIN_TOKEN, deployed), 404);
});
