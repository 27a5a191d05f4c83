//! One patient's object.

use std::cell::RefCell;
use std::rc::Rc;

use care::host::{Host, Retry};
use care::message::Message;
use care::patient::{self as rules, ByTelephone, Call, ask, by_telephone};
use care::refusal::{Refusal, Result};
use care::time::Time;
use care::vault::{Vault, WrappedKey};
use care::{json, team};
use live_resources::Sql;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use worker::{DurableObject, Env, Request, Response, State, WebSocket, WebSocketIncomingMessage, durable_object};

use super::mail::{Mail, reply, respond};
use super::sockets::Sockets;
use super::{Driver, Keyed, conversations, courier};
use crate::directory::Home;
use crate::platform::{log_failure, now, pause};
use crate::{dialler, edge};

impl Keyed for rules::Patient {
    fn wrapped_key(sql: &dyn Sql) -> Result<Option<WrappedKey>> {
        Self::wrapped_key(sql)
    }

    fn wake(host: Host<'_>, vault: Vault) -> Result<Self> {
        Self::wake(host, vault)
    }

    fn vault(&self) -> &Vault {
        self.vault()
    }
}

#[durable_object]
#[derive(Clone)]
pub struct Patient {
    driver: Rc<Driver<rules::Patient>>,
    sockets: Rc<RefCell<Sockets>>,
}

struct Outcome {
    answer: String,
    socket: Option<WebSocket>,
    /// It has left something to do at once.
    is_pressing: bool,
}

/// Whether a transaction sets the alarm that it asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Alarm {
    Arm,
    /// The caller is about to do what the alarm would, and sets it afterwards.
    Leave,
}

impl Patient {
    /// One transaction and its effects, with no `await` between them.
    fn run(&self, call: Call, retry: Option<&Retry>, alarm: Alarm) -> Result<Outcome> {
        let mut awake = self.driver.awake.borrow_mut();
        let mut sockets = self.sockets.borrow_mut();
        let patient = awake.as_mut().ok_or_else(|| Refusal::not_found("patient").at("patient"))?;
        let had_counts = patient.has_unsaved_counts();
        let (answer, effects) = patient.handle_once(self.driver.host()?, &sockets.streams, call, retry);
        if patient.has_unsaved_counts() && !had_counts {
            conversations::save_counts_soon(&self.driver);
        }
        let wake_at = effects.wake_at.filter(|_| alarm == Alarm::Arm);
        let socket = sockets.apply(&self.driver.state, effects)?;
        self.driver.arm(wake_at)?;
        Ok(Outcome { answer: answer?, socket, is_pressing: wake_at.is_some_and(|time| time <= now()) })
    }

    /// A message of the driver's own.
    fn ask<M: Message<Call = Call, Reply: DeserializeOwned>>(&self, message: M) -> Result<M::Reply> {
        json::read(&self.run(message.into_call(), None, Alarm::Leave)?.answer)
    }

    async fn serve(&self, mail: Result<Mail<Call>>) -> Result<Outcome> {
        let Mail { call, retry } = mail?;
        match &call {
            Call::Erase => return self.erase().await,
            Call::Enrol(profile) => {
                self.driver.create(|host, vault, key| rules::Patient::enrol(host, vault, key, profile)).await?;
            }
            _ => {}
        }
        if self.driver.wake().await?
            && let Call::Refresh { rewrap: Some(under), .. } = &call
        {
            self.driver.rewrap(under).await?;
        }
        conversations::note(&self.driver);
        let awaited = call.is_awaited_on_the_worklist();
        let may_notify =
            matches!(call, Call::Write { .. } | Call::WritePlan { .. }) && !self.sockets.borrow().streams.is_empty();
        let outcome = self.run(call, retry.as_ref(), Alarm::Arm)?;
        // An interruption must not wait behind an alarm that is still reporting to the team.
        if outcome.is_pressing
            && let Err(failure) = self.start_dialling()
        {
            log_failure("telephone", &failure);
        }
        if may_notify {
            // A listener's stream may be held by this same thread, and its frame matters more than the receipt.
            pause(0.0).await;
        }
        if awaited && let Err(failure) = self.send_outbox().await {
            log_failure("outbox", &failure);
        }
        Ok(outcome)
    }

    /// Works even when the key can no longer be opened.
    async fn erase(&self) -> Result<Outcome> {
        let stamps = self.driver.wake().await.and_then(|_| self.ask(ask::Erase));
        self.sockets.borrow_mut().close_all();
        self.driver.destroy().await?;
        Ok(Outcome { answer: json::text(&stamps.unwrap_or_default()), socket: None, is_pressing: false })
    }

    /// Lets dates pass and reports to the team. Returns when the alarm is next needed.
    async fn send_outbox(&self) -> Result<Option<Time>> {
        let report = self.ask(ask::Tick)?;
        let team = self.driver.awake.borrow().as_ref().map(|patient| patient.profile().team.clone());
        if let Some((report, team)) = report.clone().zip(team) {
            edge::send(&self.driver.env, &team, team::ask::Report(report)).await?;
        }
        self.ask(ask::Delivered(report))
    }

    fn home(&self) -> Option<Home> {
        let awake = self.driver.awake.borrow();
        let profile = awake.as_ref()?.profile();
        Some(Home { patient: profile.route.clone(), team: profile.team.clone() })
    }

    fn start_dialling(&self) -> Result<()> {
        let Driver { state, env, config, .. } = &*self.driver;
        let diallings = self.ask(ByTelephone(by_telephone::Dial))?;
        if let Some(home) = self.home() {
            dialler::start(state, env, config.as_ref().map_err(Refusal::clone)?, &home, diallings);
        }
        Ok(())
    }

    fn start_errands(&self) -> Result<()> {
        let Driver { state, env, .. } = &*self.driver;
        let departures = self.ask(ask::Depart)?;
        if let Some(home) = self.home() {
            courier::start(state, env, self.driver.config()?.reach(), &home.patient, departures);
        }
        Ok(())
    }

    /// The calls, the errands and the report to the team each go whatever becomes of the others.
    async fn ring(&self) -> Result<()> {
        self.driver.armed.set(None);
        if !self.driver.wake().await? {
            return Ok(());
        }
        let started = self.start_dialling().and(self.start_errands());
        let next = self.send_outbox().await?;
        // After a failure the errands are still due, and the alarm would go off again without a pause.
        started.and_then(|()| self.driver.arm(next))
    }
}

#[wasm_bindgen]
impl Patient {
    pub fn receive(&self, message: Vec<u8>, retry: Option<String>) -> JsValue {
        let (object, mail) = (self.clone(), Mail::read(message, retry.as_deref()));
        reply(async move { Ok(object.serve(mail).await?.answer) })
    }
}

impl DurableObject for Patient {
    fn new(state: State, env: Env) -> Self {
        Self { sockets: Rc::new(Sockets::load(&state).into()), driver: Rc::new(Driver::new(state, env)) }
    }

    async fn fetch(&self, request: Request) -> worker::Result<Response> {
        match self.serve(Mail::of(&request).await).await {
            Ok(Outcome { socket: Some(socket), .. }) => Response::from_websocket(socket),
            outcome => respond(outcome.map(|outcome| outcome.answer)),
        }
    }

    async fn alarm(&self) -> worker::Result<Response> {
        self.driver.after_alarm("patient.alarm", self.ring().await)
    }

    async fn websocket_message(&self, _: WebSocket, _: WebSocketIncomingMessage) -> worker::Result<()> {
        Ok(())
    }

    async fn websocket_close(&self, socket: WebSocket, _: usize, _: String, _: bool) -> worker::Result<()> {
        self.sockets.borrow_mut().closed(&socket);
        Ok(())
    }

    async fn websocket_error(&self, socket: WebSocket, _: worker::Error) -> worker::Result<()> {
        self.sockets.borrow_mut().closed(&socket);
        Ok(())
    }
}
