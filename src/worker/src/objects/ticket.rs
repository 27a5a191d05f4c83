//! A ticket's object, which deletes itself when it lapses.

use care::refusal::Result;
use care::ticket;
use wasm_bindgen::prelude::*;
use worker::{DurableObject, Env, Request, Response, State, durable_object};

use super::Driver;
use super::mail::{Mail, reply, respond};

#[durable_object]
pub struct Ticket {
    driver: Driver<()>,
}

impl Ticket {
    fn serve(&self, mail: Result<Mail<ticket::Call>>) -> Result<String> {
        let (answer, lapses) = ticket::handle(self.driver.host()?, mail?.call)?;
        self.driver.arm(lapses).map(|()| answer)
    }

    async fn ring(&self) -> Result<()> {
        self.driver.armed.set(None);
        match ticket::held(self.driver.host()?)? {
            Some((_, _, lapses)) => self.driver.arm(lapses),
            None => self.driver.destroy().await,
        }
    }
}

#[wasm_bindgen]
impl Ticket {
    pub fn receive(&self, message: Vec<u8>) -> JsValue {
        reply(std::future::ready(self.serve(Mail::read(message, None))))
    }
}

impl DurableObject for Ticket {
    fn new(state: State, env: Env) -> Self {
        Self { driver: Driver::new(state, env) }
    }

    async fn fetch(&self, request: Request) -> worker::Result<Response> {
        respond(self.serve(Mail::of(&request).await))
    }

    async fn alarm(&self) -> worker::Result<Response> {
        self.driver.after_alarm("ticket.alarm", self.ring().await)
    }
}
