//! One team's object.
//!
//! Only one alarm runs at a time, so it starts each webhook, text and call and does not wait for it. A receiver that
//! hangs then holds up neither a call for help nor a sweep. If the object is evicted meanwhile, the rules have the
//! attempt made again.

use std::rc::Rc;

use care::carrier::{Placed, Trouble};
use care::host::{Host, Retry};
use care::message::Message;
use care::outbound::Reach;
use care::refusal::{Code, Refusal, Result};
use care::team::{self as rules, Attempt, Batch, Call, Caller, Delivery, Jobs, Summons, SummonsNews, Via, ask};
use care::vault::{Vault, WrappedKey};
use care::{json, patient};
use futures_util::future::join_all;
use live_resources::Sql;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use worker::{DurableObject, Env, Request, Response, State, durable_object};

use super::mail::{Mail, reply, respond};
use super::{Driver, Keyed};
use crate::platform::{log_failure, now};
use crate::{carrier, edge, outbound};

impl Keyed for rules::Team {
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
pub struct Team {
    driver: Rc<Driver<rules::Team>>,
}

/// Sends one webhook.
pub async fn deliver(delivery: Delivery, reach: Reach) -> Attempt {
    let outcome = outbound::send(&delivery.request(), reach).await;
    delivery.ended_in(&outcome)
}

impl Driver<rules::Team> {
    fn run(&self, call: Call, retry: Option<&Retry>) -> Result<String> {
        let mut awake = self.awake.borrow_mut();
        let team = awake.as_mut().ok_or_else(|| match call {
            Call::Act { caller: Caller::Admin, .. } | Call::Find(_) => Refusal::not_found("team"),
            _ => Refusal::unauthorized("the team is gone"),
        })?;
        let (answer, alarm) = team.handle_once(self.host()?, call, retry);
        self.arm(alarm)?;
        answer
    }

    fn ask<M: Message<Call = Call, Reply: DeserializeOwned>>(&self, message: M) -> Result<M::Reply> {
        json::read(&self.run(message.into_call(), None)?)
    }

    /// Takes one step of the ladder.
    async fn summon(&self, summons: Summons) -> Result<()> {
        let config = self.config()?;
        let news = match (summons.order(&config.token_keys, now()), summons.via) {
            (Some(order), _) => match carrier::place(&self.env, config, &order).await {
                Placed::Accepted(_) | Placed::Unknown => SummonsNews::Left,
                Placed::Refused(trouble) => SummonsNews::Failed(trouble),
            },
            (None, Via::Webhook(delivery)) => {
                let attempt = deliver(delivery, config.reach()).await;
                let arrived = matches!(attempt.status, Some(200..300));
                self.ask(ask::Attempted(attempt))?;
                if arrived { SummonsNews::Left } else { SummonsNews::Failed(Trouble::CarrierFailing) }
            }
            (None, _) => SummonsNews::Failed(Trouble::DeadNumber),
        };
        self.ask(ask::Summoned { id: summons.id, news }).map(drop)
    }
}

impl Team {
    async fn serve(&self, mail: Result<Mail<Call>>) -> Result<String> {
        let Mail { call, retry } = mail?;
        if let Call::Create(profile) = &call
            && !self.driver.create(|host, vault, key| rules::Team::create(host, vault, key, profile)).await?
        {
            return Err(Refusal::new(Code::Exists, "There is already a team with that id.").at("team"));
        }
        self.driver.wake().await?;
        self.driver.run(call, retry.as_ref())
    }

    async fn ring(&self) -> Result<()> {
        self.driver.armed.set(None);
        if !self.driver.wake().await? {
            return Ok(());
        }
        let Jobs { deliveries, summonses, batch, expired } = self.driver.ask(ask::Tick)?;
        if let Some(patients) = expired {
            for patient in &patients {
                edge::send(&self.driver.env, patient, patient::ask::Erase).await?;
            }
            return self.driver.destroy().await;
        }
        for summons in summonses {
            let driver = Rc::clone(&self.driver);
            self.driver.state.wait_until(async move {
                if let Err(failure) = driver.summon(summons).await {
                    log_failure("team.ladder", &failure);
                }
            });
        }
        for delivery in deliveries {
            self.start(delivery)?;
        }
        if let Some(batch) = batch {
            let failed = self.sweep(&batch).await.inspect_err(|failure| log_failure("team.sweep", failure)).is_err();
            self.driver.ask(ask::Swept { batch, failed })?;
        }
        Ok(())
    }

    fn start(&self, delivery: Delivery) -> Result<()> {
        let (driver, reach) = (Rc::clone(&self.driver), self.driver.config()?.reach());
        self.driver.state.wait_until(async move {
            let attempt = deliver(delivery, reach).await;
            if let Err(failure) = driver.ask(ask::Attempted(attempt)) {
                log_failure("team.alert", &failure);
            }
        });
        Ok(())
    }

    /// One patient's failure does not keep the others waiting. One who is not there has just been erased.
    async fn sweep(&self, batch: &Batch) -> Result<()> {
        let own_key = match &batch.rewrap {
            Some(under) if batch.first => self.driver.rewrap(under).await,
            _ => Ok(()),
        };
        let refreshes = batch.patients.iter().map(|patient| {
            let refresh =
                patient::ask::Refresh { settings: Some(batch.settings.clone()), rewrap: batch.rewrap.clone() };
            edge::send(&self.driver.env, patient, refresh)
        });
        let mut failures = join_all(refreshes).await.into_iter().filter_map(Result::err);
        own_key.and(failures.find(|refusal| refusal.error != Code::NotFound).map_or(Ok(()), Err))
    }
}

#[wasm_bindgen]
impl Team {
    pub fn receive(&self, message: Vec<u8>, retry: Option<String>) -> JsValue {
        let (object, mail) = (self.clone(), Mail::read(message, retry.as_deref()));
        reply(async move { object.serve(mail).await })
    }
}

impl DurableObject for Team {
    fn new(state: State, env: Env) -> Self {
        Self { driver: Rc::new(Driver::new(state, env)) }
    }

    async fn fetch(&self, request: Request) -> worker::Result<Response> {
        respond(self.serve(Mail::of(&request).await).await)
    }

    async fn alarm(&self) -> worker::Result<Response> {
        self.driver.after_alarm("team.alarm", self.ring().await)
    }
}
