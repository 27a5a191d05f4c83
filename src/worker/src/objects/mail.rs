//! How a call reaches an object, and how its answer goes back. The Worker's end is [`crate::edge`].

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use care::host::Retry;
use care::json;
use care::refusal::Result;
use futures_util::FutureExt;
use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::future_to_promise;
use worker::{Method, Request, Response};

use crate::edge::{CALL_HEADER, RETRY_HEADER};
use crate::platform::settle;

pub struct Mail<Call> {
    pub call: Call,
    pub retry: Option<Retry>,
}

impl<Call: DeserializeOwned> Mail<Call> {
    /// It takes the bytes, so that a large message is not held twice while it is carried out.
    pub fn read(message: Vec<u8>, retry: Option<&str>) -> Result<Self> {
        let message = String::from_utf8(message).unwrap_or_default();
        Ok(Self { call: json::read_message(&message)?, retry: retry.map(json::read).transpose()? })
    }

    /// One that came by `fetch`.
    pub async fn of(request: &Request) -> Result<Self> {
        let header = |name| request.headers().get(name).ok().flatten();
        let message = if request.method() == Method::Post {
            Uint8Array::new(&settle(request.inner().array_buffer()).await?).to_vec()
        } else {
            URL_SAFE_NO_PAD.decode(header(CALL_HEADER).unwrap_or_default()).unwrap_or_default()
        };
        Self::read(message, header(RETRY_HEADER).as_deref())
    }
}

/// Answers an RPC. An object that is awake mostly has nothing to wait for, and then makes no promise.
pub fn reply(answer: impl Future<Output = Result<String>> + 'static) -> JsValue {
    let mut result = Box::pin(answer.map(rpc_result));
    result.as_mut().now_or_never().unwrap_or_else(|| future_to_promise(result.map(Ok)).into())
}

/// The bytes of the answer's JSON, or a refusal's status and JSON in an array.
fn rpc_result(answer: Result<String>) -> JsValue {
    match answer {
        Ok(text) => Uint8Array::from(text.as_bytes()).into(),
        Err(refusal) => Array::of2(&refusal.status().into(), &json::text(&refusal).into()).into(),
    }
}

/// Answers a `fetch`.
pub fn respond(answer: Result<String>) -> worker::Result<Response> {
    let (status, text) = match answer {
        Ok(text) => (200, text),
        Err(refusal) => (refusal.status(), json::text(&refusal)),
    };
    Ok(Response::builder().with_status(status).fixed(text.into_bytes()))
}
