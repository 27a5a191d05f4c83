//! `/mcp`: the origin and the token's MAC are checked here, before the body is read. A listener's request is then one
//! hop to its patient.

use care::access::{Allowance, Bearer, Resource, Scope, ServiceToken, welcomes};
use care::catalogue::{self, CardAccess, Surroundings};
use care::patient::{Call, McpReply, ask};
use care::refusal::{Code, Refusal, Result};
use care::routes::BODY_LIMIT;
use care::time::Time;
use js_sys::Uint8Array;
use mcp_wire::{Error, Headers, KEEP_ALIVE, Post, Reply, STREAM_HEADERS};
use wasm_bindgen::prelude::*;
use worker::web_sys::AbortSignal;

use super::{allowance, card};
use crate::edge::{self, Upgrade};
use crate::http::{Answer, Incoming, JSON};
use crate::objects::HEARTBEAT;
use crate::outbound;
use crate::platform::{now, thrown};

const LONGEST_EVENT_ID: usize = 256;

#[wasm_bindgen(module = "/src/bridge.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn bridge(
        socket: JsValue,
        signal: AbortSignal,
        expires: f64,
        keep_alive: &str,
        heartbeat: &str,
    ) -> Result<JsValue, JsValue>;
}

impl From<McpReply> for Answer {
    fn from(McpReply { reply: Reply { status, body }, session, .. }: McpReply) -> Self {
        let answer = if body.is_empty() {
            Self::empty(status)
        } else {
            Self::new(status, JSON, Uint8Array::from(body.as_bytes()))
        };
        answer.with_some("allow", (status == 405).then_some("POST")).with_some("mcp-session-id", session)
    }
}

impl From<Reply> for Answer {
    fn from(reply: Reply) -> Self {
        McpReply::from(reply).into()
    }
}

/// A refusal of ours, as a JSON-RPC error.
fn refuse(refusal: Refusal) -> Answer {
    let error = Error::Http { status: refusal.status(), message: refusal.message.clone() };
    Answer::from(Reply::from(error)).because(refusal)
}

pub async fn serve(request: &mut Incoming, resource: Resource) -> Answer {
    let token = request.bearer();
    // Its expiry is checked below, so that a card can read why it was turned away.
    let bearer = token.as_deref().and_then(|token| request.config.token_keys.verify::<Bearer>(token, Time(0)));
    let foreign = request.header("origin").filter(|origin| *origin != request.origin);
    if foreign.as_ref().is_some_and(|origin| !welcomes(origin, &request.config.allowed_origins, bearer.as_ref())) {
        let message = "This origin may not call Unsay. Add it to UNSAY_ALLOWED_ORIGINS.";
        return refuse(Refusal::new(Code::Forbidden, message));
    }
    let answer = match bearer {
        Some(bearer) if bearer.serves(resource, now()) => for_listener(request, bearer).await,
        Some(_) => Err(Refusal::unauthorized("the token has expired, or is for another resource")),
        None => for_service(request, resource, token.as_deref().unwrap_or_default()).await,
    };
    let answer = answer.unwrap_or_else(|refusal| match refusal.error {
        Code::Unauthorized | Code::NotFound => challenge(request, resource, refusal),
        _ => refuse(refusal),
    });
    if foreign.is_none() {
        return answer;
    }
    answer
        .with("access-control-allow-origin", "*")
        .with("access-control-expose-headers", "mcp-session-id, www-authenticate, retry-after")
}

/// Alexa+ wants a 401 without `WWW-Authenticate`, and other hosts find the authorization server by it.
fn challenge(request: &Incoming, resource: Resource, refusal: Refusal) -> Answer {
    let error = if request.bearer().is_some() { "error=\"invalid_token\", " } else { "" };
    let metadata = format!("{}/.well-known/oauth-protected-resource{}", request.origin, resource.path());
    let header = format!("Bearer {error}resource_metadata=\"{metadata}\", scope=\"{}\"", Scope::User.name());
    let cause = refusal.cause.as_deref().unwrap_or("the patient is gone");
    Answer::from(Refusal::unauthorized(cause))
        .with_some("www-authenticate", (resource == Resource::Mcp).then_some(header))
}

fn headers(request: &Incoming) -> Headers {
    Headers::read(|name| request.header(name))
}

async fn surroundings(request: &Incoming, post: &Post, bearer: Option<&Bearer>) -> Result<Surroundings> {
    let mut around = Surroundings { origin: request.origin.clone(), ..Surroundings::default() };
    for call in post.calls() {
        match call {
            mcp_wire::Call::ReadResource { uri } if catalogue::is_card(uri) => {
                around.card_html = Some(card::html(request).await?);
            }
            mcp_wire::Call::SubscribeEvents(_) => around.reach = request.config.reach(),
            mcp_wire::Call::ListTools => around.card_uri = card::uri(request).await,
            mcp_wire::Call::CallTool { .. } => {
                around.card_uri = card::uri(request).await;
                around.card = bearer.and_then(|bearer| card_access(request, bearer));
            }
            _ => {}
        }
    }
    Ok(around)
}

fn card_access(request: &Incoming, bearer: &Bearer) -> Option<CardAccess> {
    let card = bearer.for_card(now())?;
    let url = format!("{}{}", request.origin, Resource::Mcp.path());
    Some(CardAccess { url, token: request.config.token_keys.sign(&card), expires_at: card.expires })
}

async fn for_listener(request: &mut Incoming, bearer: Bearer) -> Result<Answer> {
    match request.method.as_str() {
        "GET" => open_session_stream(request, bearer).await,
        "DELETE" => end_session(request, bearer).await,
        _ => {
            request.read_body(BODY_LIMIT).await?;
            match mcp_wire::decode(&headers(request), &request.body) {
                Ok(post) => answer_post(request, bearer, post).await,
                Err(reply) => Ok(reply.into()),
            }
        }
    }
}

async fn answer_post(request: &Incoming, bearer: Bearer, post: Post) -> Result<Answer> {
    let around = surroundings(request, &post, Some(&bearer)).await?;
    if post.listen().is_some() {
        return stream(request, &bearer, &Call::Post { bearer: bearer.clone(), post, around }).await;
    }
    if post.calls().any(|call| matches!(call, mcp_wire::Call::SubscribeEvents(_))) {
        return subscribe_to_events(request, &bearer, &post, around).await;
    }
    let route = bearer.route.clone();
    edge::send(&request.env, &route, ask::Post { bearer, post, around }).await.map(Answer::from)
}

/// The object checks the request first, so only a listener that may subscribe can have a challenge sent. The Worker
/// then does the waiting.
async fn subscribe_to_events(request: &Incoming, bearer: &Bearer, post: &Post, around: Surroundings) -> Result<Answer> {
    let send = |around| {
        edge::send(&request.env, &bearer.route, ask::Post { bearer: bearer.clone(), post: post.clone(), around })
    };
    let first = send(around.clone()).await?;
    let Some(challenge) = &first.challenge else { return Ok(first.into()) };
    let counter = Allowance::CHALLENGES.counter(&bearer.listener, &request.config.token_keys);
    allowance::spend_at(request, &counter, Allowance::CHALLENGES).await?;
    let proof = challenge.judge(&outbound::send(&challenge.request, around.reach).await);
    send(Surroundings { proof: Some(proof), ..around }).await.map(Answer::from)
}

async fn open_session_stream(request: &Incoming, bearer: Bearer) -> Result<Answer> {
    let session = match mcp_wire::check_get(&headers(request)) {
        Ok(session) => session.id,
        Err(reply) => return Ok(reply.into()),
    };
    let last_event_id = request.header("last-event-id").filter(|id| id.len() <= LONGEST_EVENT_ID);
    stream(request, &bearer, &Call::OpenStream { bearer: bearer.clone(), session, last_event_id }).await
}

async fn end_session(request: &Incoming, bearer: Bearer) -> Result<Answer> {
    let session = match mcp_wire::check_delete(&headers(request)) {
        Ok(session) => session.id,
        Err(reply) => return Ok(reply.into()),
    };
    let route = bearer.route.clone();
    edge::send(&request.env, &route, ask::EndSession { bearer, session }).await.map(Answer::from)
}

/// The stream that `call` opens, or the object's reason not to.
async fn stream(request: &Incoming, bearer: &Bearer, call: &Call) -> Result<Answer> {
    let socket = match edge::upgrade(&request.env, &bearer.route, call).await? {
        Upgrade::Socket(socket) => socket,
        Upgrade::Declined(reply) => return Ok(reply.into()),
    };
    let body = bridge(socket, request.raw.signal(), bearer.expires.0 as f64, KEEP_ALIVE, HEARTBEAT).map_err(thrown)?;
    let answer = Answer::new(200, "", body);
    Ok(STREAM_HEADERS.into_iter().fold(answer, |answer, (name, value)| answer.with(name, value)))
}

async fn for_service(request: &mut Incoming, resource: Resource, token: &str) -> Result<Answer> {
    let counts = |service: ServiceToken| {
        let still_configured = request.config.clients.iter().any(|client| client.client_id == service.client);
        still_configured && service.resource.is_none_or(|own| own == resource)
    };
    if !request.config.token_keys.verify(token, now()).is_some_and(counts) {
        return Err(Refusal::unauthorized("no token of a kind that this route takes"));
    }
    if request.method != "POST" {
        return Err(Refusal::new(Code::MethodNotAllowed, "The service tier has no sessions."));
    }
    request.read_body(BODY_LIMIT).await?;
    let post = match mcp_wire::decode(&headers(request), &request.body) {
        Ok(post) => post,
        Err(reply) => return Ok(reply.into()),
    };
    let reply = catalogue::serve(&post, &surroundings(request, &post, None).await?);
    reply.map(Answer::from).ok_or_else(|| Refusal::unauthorized("the service tier has no patient"))
}
