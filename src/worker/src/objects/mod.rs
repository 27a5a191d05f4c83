//! The Durable Objects: thin drivers that lend storage, time and keys to the rules, and carry out their effects.

mod conversations;
mod courier;
mod mail;
mod patient;
mod sockets;
mod sql;
mod team;
mod ticket;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use care::host::{Host, Remembering};
use care::refusal::{Refusal, Result};
use care::time::{MINUTE, SECOND, Time};
use care::vault::{Vault, WrappedKey};
use live_resources::Sql;
use wasm_bindgen::JsValue;
use worker::{Env, Response, State};

use crate::config::Config;
use crate::keys;
use crate::platform::{Entropy, log_failure, now, settle, thrown};
pub use sockets::HEARTBEAT;
pub use team::deliver;

const LONGEST_RETRY_PAUSE: i64 = 30 * SECOND;

/// The rules of an object that has a data key.
trait Keyed: Sized {
    fn wrapped_key(sql: &dyn Sql) -> Result<Option<WrappedKey>>;
    fn wake(host: Host<'_>, vault: Vault) -> Result<Self>;
    fn vault(&self) -> &Vault;
}

/// What every object has. `awake` holds the rules once their key is open; no borrow of it spans an `await`.
struct Driver<T> {
    state: State,
    env: Env,
    config: Result<Rc<Config>>,
    sql: Remembering<sql::ObjectSql>,
    awake: RefCell<Option<T>>,
    /// When the alarm goes off, as far as is known.
    armed: Cell<Option<Time>>,
    failures: Cell<u32>,
}

impl<T> Driver<T> {
    fn new(state: State, env: Env) -> Self {
        let (config, sql) = (Config::of(&env), Remembering::new(sql::ObjectSql::new(&state)));
        Self { state, env, config, sql, awake: RefCell::new(None), armed: Cell::new(None), failures: Cell::new(0) }
    }

    fn config(&self) -> Result<&Config> {
        self.config.as_deref().map_err(Refusal::clone)
    }

    fn host(&self) -> Result<Host<'_>> {
        Ok(Host { sql: &self.sql, random: &Entropy, now: now(), rate: self.config()?.rate })
    }

    /// Has the alarm go off no later than `time`. Nothing is awaited, so it commits with the rows just written.
    fn arm(&self, time: Option<Time>) -> Result<()> {
        let now = now();
        let armed = self.armed.get();
        // An alarm that is long overdue may have been given up by the runtime, so it is set again.
        let overdue = armed.filter(|armed| *armed < now.minus(MINUTE));
        let sooner = time.filter(|time| armed.is_none_or(|armed| *time < armed));
        if let Some(time) = overdue.or(sooner) {
            self.sql.inner().set_alarm(time.max(now)).map_err(thrown)?;
            self.armed.set(Some(time.max(now)));
        }
        Ok(())
    }

    /// The runtime gives up on an alarm after six failures, so the object sets its own retry.
    fn after_alarm(&self, event: &str, outcome: Result<()>) -> worker::Result<Response> {
        let failures = if outcome.is_ok() { 0 } else { self.failures.get().saturating_add(1) };
        self.failures.set(failures);
        if let Err(failure) = outcome {
            log_failure(event, &failure);
            let pause = SECOND.saturating_mul(2_i64.saturating_pow(failures)).min(LONGEST_RETRY_PAUSE);
            self.arm(Some(now().plus(pause))).map_err(|failure| failure.summary())?;
        }
        Response::empty()
    }

    /// Deletes the key, the rows and the alarm.
    async fn destroy(&self) -> Result<()> {
        self.awake.replace(None);
        self.armed.set(None);
        let deleted = settle::<JsValue>(self.sql.inner().delete_all()).await;
        self.sql.forget();
        deleted.map(drop)
    }

    /// Binds a wrapped key to this object.
    fn context(&self) -> String {
        self.state.id().to_string()
    }
}

impl<T: Keyed> Driver<T> {
    /// Opens the data key, and returns whether anything lives here. Other calls run while a provider is asked, so what
    /// was read before is read again after.
    async fn wake(&self) -> Result<bool> {
        while self.awake.borrow().is_none() {
            let Some(key) = T::wrapped_key(&self.sql)? else { return Ok(false) };
            let wrapping_key = keys::recall(self.config()?, &key.wrapping, &self.context()).await?;
            let alarm = settle::<JsValue>(self.sql.inner().get_alarm()).await?;
            if self.awake.borrow().is_none() && T::wrapped_key(&self.sql)?.as_ref() == Some(&key) {
                self.armed.set(alarm.as_f64().map(|millis| Time(millis as i64)));
                self.awake.replace(Some(T::wake(self.host()?, key.open(&wrapping_key)?)?));
            }
        }
        Ok(true)
    }

    /// Makes the key and the tables, and returns false if they were there already.
    async fn create(&self, create: impl FnOnce(Host<'_>, Vault, &WrappedKey) -> Result<T>) -> Result<bool> {
        if self.wake().await? {
            return Ok(false);
        }
        let wrapping = keys::fresh(self.config()?, &self.context()).await?;
        if T::wrapped_key(&self.sql)?.is_some() {
            return Ok(false);
        }
        let vault = Vault::generate(&Entropy);
        let key = vault.wrap(wrapping, &Entropy);
        self.awake.replace(Some(create(self.host()?, vault, &key)?));
        Ok(true)
    }

    async fn rewrap(&self, under: &str) -> Result<()> {
        if self.config()?.wrapping_key() != under {
            return Err(Refusal::unavailable("this object does not have the new wrapping key yet"));
        }
        let wrapping = keys::fresh(self.config()?, &self.context()).await?;
        self.awake.borrow().as_ref().map_or(Ok(()), |awake| awake.vault().wrap(wrapping, &Entropy).store(&self.sql))
    }
}
