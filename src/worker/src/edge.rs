//! Calls to the objects. Each is one typed message, answered with JSON or a [`Refusal`].
//!
//! A call goes by RPC, which is quicker than `fetch`. It goes by `fetch` only if it opens a stream, or if
//! during a deploy it meets an object whose release has no RPC.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use care::access::Route;
use care::host::Retry;
use care::json;
use care::message::Message;
use care::refusal::{Code, Refusal, Result};
use care::{patient, team, ticket};
use js_sys::{Array, Object, Promise, Reflect, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use worker::Env;
use worker::web_sys::Response;

use crate::platform::{object, settle, text_of, thrown};

/// An upgrade has no body, so its message travels in this header, and Cloudflare allows 128 kB of headers.
pub const CALL_HEADER: &str = "x-call";
/// Beside the message, so that an object on an earlier release passes over it.
pub const RETRY_HEADER: &str = "x-retry";
const CALL_HEADER_LIMIT: usize = 100_000;
const ADDRESS: &str = "http://object/";
/// In the runtime's error, when the object has not been called at all.
const HAS_NO_RPC: &str = "does not support RPC";

#[wasm_bindgen]
extern "C" {
    type Namespace;

    #[wasm_bindgen(method, catch)]
    fn jurisdiction(this: &Namespace, name: &str) -> Result<Namespace, JsValue>;

    #[wasm_bindgen(method, catch, js_name = getByName)]
    fn get_by_name(this: &Namespace, name: &str, options: Option<Object>) -> Result<Fetcher, JsValue>;

    pub type Fetcher;

    #[wasm_bindgen(method, catch)]
    pub fn fetch(this: &Fetcher, url: &str, init: &Object) -> Result<Promise, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn receive(this: &Fetcher, message: &Uint8Array, retry: Option<&str>) -> Result<Promise, JsValue>;
}

/// An enum of calls, which knows the kind of object that takes it.
pub trait Envelope: Serialize {
    const BINDING: &'static str;
}

impl Envelope for patient::Call {
    const BINDING: &'static str = "PATIENT";
}

impl Envelope for team::Call {
    const BINDING: &'static str = "TEAM";
}

impl Envelope for ticket::Call {
    const BINDING: &'static str = "TICKET";
}

pub fn binding<T: JsCast>(env: &Env, name: &str) -> Result<T> {
    Ok(Reflect::get(env, &name.into()).map_err(thrown)?.unchecked_into())
}

pub fn stub<M: Envelope>(env: &Env, route: &Route) -> Result<Fetcher> {
    let mut namespace: Namespace = binding(env, M::BINDING)?;
    if let Some(jurisdiction) = &route.jurisdiction {
        let unsupported = "This runtime cannot keep objects in a jurisdiction. Leave it out, or deploy to Cloudflare.";
        namespace = namespace
            .jurisdiction(&json::name(jurisdiction))
            .map_err(|_| Refusal::invalid("jurisdiction", unsupported))?;
    }
    let options = route.near.as_ref().map(|hint| object([("locationHint", json::name(hint).into())]));
    namespace.get_by_name(&route.name, options).map_err(thrown)
}

/// Sends any call, and gives the answer's JSON unread.
pub async fn relay<M: Envelope>(env: &Env, route: &Route, message: &M, retry: Option<&Retry>) -> Result<String> {
    text_in(&pass_on(env, route, message, retry).await?)
}

/// Reads an answer that was to be passed on.
pub fn read<T: DeserializeOwned>(answer: &Uint8Array) -> Result<T> {
    json::read(&text_in(answer)?)
}

fn text_in(answer: &Uint8Array) -> Result<String> {
    String::from_utf8(answer.to_vec()).map_err(Refusal::unavailable)
}

/// For a route that only passes the answer on. However long that is, it takes none of the Wasm's memory.
pub async fn pass_on<M: Envelope>(env: &Env, route: &Route, message: &M, retry: Option<&Retry>) -> Result<Uint8Array> {
    let (object, message) = (stub::<M>(env, route)?, Uint8Array::from(json::text(message).as_bytes()));
    let retry = retry.map(json::text);
    let has_no_rpc = |failure: &Refusal| failure.cause.as_ref().is_some_and(|cause| cause.contains(HAS_NO_RPC));
    match settle(object.receive(&message, retry.as_deref())).await {
        Err(failure) if has_no_rpc(&failure) => post(&object, message, retry).await,
        reply => answer_in(reply?),
    }
}

/// Reads the result of an RPC, in which a refusal is an array of its status and its JSON.
fn answer_in(reply: JsValue) -> Result<Uint8Array> {
    reply.dyn_into().or_else(|refusal| {
        let refusal: Array = refusal.unchecked_into();
        let (status, text) = (refusal.get(0).as_f64(), refusal.get(1).as_string());
        Err(json::read_refusal(status.unwrap_or_default() as u16, &text.unwrap_or_default())?)
    })
}

async fn post(to: &Fetcher, message: Uint8Array, retry: Option<String>) -> Result<Uint8Array> {
    let headers = retry.map(|retry| ("headers", object([(RETRY_HEADER, retry.into())]).into()));
    let init = object([("method", "POST".into()), ("body", message.into())].into_iter().chain(headers));
    let response = unless_refused(settle(to.fetch(ADDRESS, &init)).await?).await?;
    Ok(Uint8Array::new(&settle(response.array_buffer()).await?))
}

pub async fn send<M>(env: &Env, route: &Route, message: M) -> Result<M::Reply>
where
    M: Message<Call: Envelope, Reply: DeserializeOwned>,
{
    send_once(env, route, message, None).await
}

/// With a `retry`, the object answers as it did the first time.
pub async fn send_once<M>(env: &Env, route: &Route, message: M, retry: Option<&Retry>) -> Result<M::Reply>
where
    M: Message<Call: Envelope, Reply: DeserializeOwned>,
{
    json::read(&relay(env, route, &message.into_call(), retry).await?)
}

pub enum Upgrade {
    Socket(JsValue),
    Declined(patient::McpReply),
}

/// Sends a message that may open a stream.
pub async fn upgrade(env: &Env, route: &Route, call: &patient::Call) -> Result<Upgrade> {
    let encoded = URL_SAFE_NO_PAD.encode(json::text(call));
    if encoded.len() > CALL_HEADER_LIMIT {
        return Err(Refusal::new(Code::TooLarge, "The limit for a request that opens a stream is 70 kB."));
    }
    let headers = object([("upgrade", "websocket".into()), (CALL_HEADER, encoded.into())]);
    let init = object([("headers", headers.into())]);
    let response: Response = settle(stub::<patient::Call>(env, route)?.fetch(ADDRESS, &init)).await?;
    if response.status() == 101 {
        return Reflect::get(&response, &"webSocket".into()).map(Upgrade::Socket).map_err(thrown);
    }
    json::read(&text_of(&unless_refused(response).await?).await?).map(Upgrade::Declined)
}

async fn unless_refused(response: Response) -> Result<Response> {
    match response.status() {
        200 => Ok(response),
        status => Err(json::read_refusal(status, &text_of(&response).await?)?),
    }
}
