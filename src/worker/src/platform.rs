//! The runtime's clock, randomness, log and `fetch`.

use std::cell::RefCell;

use care::json;
use care::refusal::{Refusal, Result};
use care::time::Time;
use js_sys::{Object, Promise, Reflect, Uint8Array};
use live_resources::{Hash, Random};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use worker::web_sys::{self, Response};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = fetch)]
    fn global_fetch(url: &str, init: &Object) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_namespace = scheduler, js_name = wait)]
    fn wait(millis: f64) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["crypto", "subtle"])]
    fn digest(algorithm: &str, bytes: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(js_namespace = AbortSignal, js_name = timeout)]
    fn timeout_signal(millis: f64) -> web_sys::AbortSignal;
}

pub fn now() -> Time {
    Time(js_sys::Date::now() as i64)
}

/// A write needs a dozen small values, and a call to the runtime costs more than its bytes do.
const RANDOM_BYTES_AT_ONCE: usize = 1024;

struct Pool {
    bytes: [u8; RANDOM_BYTES_AT_ONCE],
    /// How many at the start have yet to be handed out.
    unused: usize,
}

thread_local! {
    static POOL: RefCell<Pool> = const { RefCell::new(Pool { bytes: [0; RANDOM_BYTES_AT_ONCE], unused: 0 }) };
}

impl Pool {
    fn take(&mut self) -> u8 {
        if self.unused == 0 {
            if getrandom::fill(&mut self.bytes).is_err() {
                wasm_bindgen::throw_str("the runtime gave no randomness");
            }
            self.unused = self.bytes.len();
        }
        self.unused = self.unused.saturating_sub(1);
        self.bytes.get_mut(self.unused).map(std::mem::take).unwrap_or_default()
    }
}

pub struct Entropy;

impl Random for Entropy {
    fn fill(&self, bytes: &mut [u8]) {
        POOL.with_borrow_mut(|pool| bytes.fill_with(|| pool.take()));
    }
}

/// An exception of the runtime, which never holds a user's words.
pub fn thrown(error: JsValue) -> Refusal {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message()));
    Refusal::unavailable(message.unwrap_or_else(|| "the runtime threw".into()))
}

pub async fn settle<T: JsCast>(promise: Result<Promise, JsValue>) -> Result<T> {
    Ok(JsFuture::from(promise.map_err(thrown)?).await.map_err(thrown)?.unchecked_into())
}

/// A pause of 0 lets whatever else is ready on this thread run first.
pub async fn pause(millis: f64) {
    // Nothing depends on the pause.
    let _ = settle::<JsValue>(wait(millis)).await;
}

pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, JsValue)>) -> Object {
    let object = Object::new();
    for (name, value) in fields {
        // Setting a property of a plain object cannot fail.
        let _ = Reflect::set(&object, &name.into(), &value);
    }
    object
}

pub async fn text_of(response: &Response) -> Result<String> {
    Ok(settle::<JsValue>(response.text()).await?.as_string().unwrap_or_default())
}

/// The SHA-256 of a body. The runtime works it out, since Wasm that has just started is slow at that.
pub async fn digest_of(response: &Response) -> Result<Hash> {
    let bytes: JsValue = settle(response.array_buffer()).await?;
    let digest = Uint8Array::new(&settle(digest("SHA-256", &bytes)).await?).to_vec();
    digest.try_into().map(Hash).map_err(|_| Refusal::unavailable("a digest has the wrong length"))
}

/// Ends a fetch, and the reading of its answer.
pub struct Deadline(web_sys::AbortSignal);

impl Deadline {
    pub fn after(millis: i64) -> Self {
        Self(timeout_signal(millis as f64))
    }

    pub fn has_passed(&self) -> bool {
        self.0.aborted()
    }
}

/// A POST of `body`, or without one a GET. It follows no redirect.
pub async fn fetch(
    url: &str,
    headers: &[(String, String)],
    body: Option<&str>,
    deadline: &Deadline,
) -> Result<Response> {
    let init = object([
        ("method", if body.is_some() { "POST" } else { "GET" }.into()),
        ("headers", object(headers.iter().map(|(name, value)| (name.as_str(), value.into()))).into()),
        ("body", body.into()),
        ("redirect", "manual".into()),
        ("signal", deadline.0.clone().into()),
    ]);
    settle(global_fetch(url, &init)).await
}

/// A POST to an address that the operator chose. Any other goes by [`crate::outbound`].
pub async fn post(url: &str, headers: &[(String, String)], body: &str, timeout: i64) -> Result<Response> {
    fetch(url, headers, Some(body), &Deadline::after(timeout)).await
}

/// One line of JSON. It names routes by their pattern, and never holds words, names or credentials.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LogLine<'a> {
    pub event: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ms: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<&'a str>,
}

impl LogLine<'_> {
    pub fn write(&self) {
        let line = json::text(self).into();
        match self.status {
            Some(..500) => web_sys::console::log_1(&line),
            _ => web_sys::console::error_1(&line),
        }
    }
}

/// Logs a failure that no caller hears of.
pub fn log_failure(event: &str, failure: &Refusal) {
    LogLine { event, cause: Some(&failure.summary()), ..LogLine::default() }.write();
}
