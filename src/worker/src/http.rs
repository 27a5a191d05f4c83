//! Requests and responses. Every body is bounded before it is held, and every response gets its security headers here.

use std::collections::BTreeMap;
use std::rc::Rc;

use care::access::caller_at;
use care::json;
use care::refusal::{Code, Refusal, Result};
use live_resources::Id;
use serde::Serialize;
use serde::de::DeserializeOwned;
use url::Url;
use wasm_bindgen::prelude::*;
use worker::Env;
use worker::web_sys::{self, Headers};

use crate::body;
use crate::config::Config;

pub const JSON: &str = "application/json";
pub const HTML: &str = "text/html; charset=utf-8";

/// Each holds unless the answer sets its own.
const SECURITY_HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    ("content-security-policy", "default-src 'none'; frame-ancestors 'none'"),
    ("referrer-policy", "no-referrer"),
    ("strict-transport-security", "max-age=31536000"),
    ("x-content-type-options", "nosniff"),
];

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Response)]
    type NewResponse;

    #[wasm_bindgen(catch, constructor, js_class = "Response")]
    fn new(body: &JsValue, init: &JsValue) -> Result<NewResponse, JsValue>;
}

/// A request that has found its route.
pub struct Incoming {
    pub env: Env,
    pub config: Rc<Config>,
    pub raw: web_sys::Request,
    pub headers: Headers,
    pub method: String,
    pub origin: String,
    pub query: String,
    pub params: Vec<(String, String)>,
    /// Empty until [`Self::read_body`].
    pub body: Vec<u8>,
}

impl Incoming {
    pub fn new(raw: web_sys::Request, env: Env, config: Rc<Config>, method: &str, url: &Url) -> Self {
        Self {
            env,
            config,
            headers: raw.headers(),
            raw,
            method: method.into(),
            origin: url.origin().ascii_serialization(),
            query: url.query().unwrap_or_default().into(),
            params: Vec::new(),
            body: Vec::new(),
        }
    }

    pub async fn read_body(&mut self, limit: usize) -> Result<()> {
        let declared = self.header("content-length").and_then(|length| length.parse().ok());
        self.body = body::read(&self.raw, declared, limit).await?;
        Ok(())
    }

    pub fn header(&self, name: &str) -> Option<String> {
        self.headers.get(name).ok().flatten()
    }

    pub fn bearer(&self) -> Option<String> {
        let header = self.header("authorization")?;
        let (scheme, token) = header.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then(|| token.trim().to_owned())
    }

    pub fn param(&self, name: &str) -> Option<&str> {
        self.params.iter().find(|(each, _)| each == name).map(|(_, value)| value.as_str())
    }

    /// An id in the path. One that is malformed names nothing.
    pub fn id(&self, name: &str) -> Result<Id> {
        let parsed = self.param(name).unwrap_or_default().parse();
        parsed.map_err(|why| Refusal::new(Code::NotFound, format!("Nothing has the id in this path: {why}.")))
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        json::parse(&self.body)
    }

    pub fn query<T: DeserializeOwned>(&self) -> Result<T> {
        json::from_query(&self.query)
    }

    /// Who is calling, for counting attempts.
    pub fn caller(&self) -> String {
        caller_at(self.header("cf-connecting-ip").as_deref())
    }
}

/// A response, before it has its common headers.
pub struct Answer {
    pub status: u16,
    headers: Vec<(&'static str, String)>,
    body: JsValue,
    /// For the log.
    pub cause: Option<String>,
}

impl Answer {
    pub fn empty(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: JsValue::NULL, cause: None }
    }

    /// `body` is a string, bytes or a stream.
    pub fn new(status: u16, content_type: &str, body: impl Into<JsValue>) -> Self {
        Self { body: body.into(), ..Self::empty(status) }.with("content-type", content_type)
    }

    pub fn json(status: u16, value: &impl Serialize) -> Self {
        Self::new(status, JSON, json::text(value))
    }

    pub fn with(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.retain(|(each, _)| *each != name);
        self.headers.push((name, value.into()));
        self
    }

    pub fn with_some(self, name: &'static str, value: Option<impl Into<String>>) -> Self {
        match value {
            Some(value) => self.with(name, value),
            None => self,
        }
    }

    /// Takes a refusal's `Retry-After`, and its cause for the log.
    pub fn because(self, refusal: Refusal) -> Self {
        Self { cause: refusal.cause, ..self }.with_some("retry-after", refusal.retry_after.map(|wait| wait.to_string()))
    }

    pub fn finish(self, request_id: &str) -> Result<web_sys::Response, JsValue> {
        let own = self.headers.iter().map(|(name, value)| (*name, value.as_str()));
        let headers = SECURITY_HEADERS.into_iter().chain(own).chain([("x-request-id", request_id)]);
        // As JSON, the headers cross from Wasm in one piece.
        let init = Init { status: self.status, headers: headers.collect() };
        NewResponse::new(&self.body, &js_sys::JSON::parse(&json::text(&init))?).map(JsCast::unchecked_into)
    }
}

#[derive(Serialize)]
struct Init<'a> {
    status: u16,
    headers: BTreeMap<&'a str, &'a str>,
}

impl From<Refusal> for Answer {
    fn from(refusal: Refusal) -> Self {
        Self::new(refusal.status(), JSON, refusal.public()).because(refusal)
    }
}
