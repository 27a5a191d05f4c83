// What the runtime loads: the Worker and its three kinds of object, each handing its events to the Wasm.
//
// After a trap or a panic, the bindings start a new Wasm instance at the next call. Each object is then made again in
// it, from its storage and its sockets, as it would be after sleeping.

import { DurableObject, WorkerEntrypoint } from 'cloudflare:workers';
import * as wasm from 'bindings';

/** The `worker` crate numbers the instances. Asking is itself a call, so the answer is never one that has trapped. */
const currentInstance = () => wasm.__worker_init_state().instanceId;

class ObjectInWasm extends DurableObject {
  #make;
  #made;
  #madeIn;

  constructor(Class, state, env) {
    super(state, env);
    this.#make = () => new Class(state, env);
  }

  get #object() {
    const instance = currentInstance();
    if (this.#madeIn !== instance) {
      this.#made = this.#make();
      this.#madeIn = instance;
    }
    return this.#made;
  }

  receive(message, retry) {
    return this.#object.receive(message, retry);
  }

  fetch(request) {
    return this.#object.fetch(request);
  }

  alarm() {
    return this.#object.alarm();
  }

  webSocketMessage(socket, message) {
    return this.#object.webSocketMessage(socket, message);
  }

  webSocketClose(socket, code, reason, wasClean) {
    return this.#object.webSocketClose(socket, code, reason, wasClean);
  }

  webSocketError(socket, error) {
    return this.#object.webSocketError(socket, error);
  }
}

export class Patient extends ObjectInWasm {
  constructor(state, env) {
    super(wasm.Patient, state, env);
  }
}

export class Team extends ObjectInWasm {
  constructor(state, env) {
    super(wasm.Team, state, env);
  }
}

export class Ticket extends ObjectInWasm {
  constructor(state, env) {
    super(wasm.Ticket, state, env);
  }
}

export default class extends WorkerEntrypoint {
  fetch(request) {
    return wasm.fetch(request, this.env, this.ctx);
  }
}
