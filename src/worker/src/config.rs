//! The deployment's secrets and variables. No secret is built in: without one, nothing is served.

use std::cell::RefCell;
use std::rc::Rc;

use care::access::{Allowance, KeyRing, Notary, Rate, same};
use care::carrier::{Carrier, Number};
use care::kms::Kms;
use care::oauth::Client;
use care::outbound::{Reach, is_loopback};
use care::refusal::{Code, Refusal, Result};
use care::vault::Provider;
use js_sys::Reflect;
use live_resources::{Hash, Id};
use url::Url;
use wasm_bindgen::JsValue;
use worker::Env;

const NAMES: [&str; 24] = [
    "UNSAY_ADMIN_TOKEN",
    "UNSAY_TOKEN_KEYS",
    "UNSAY_RECEIPT_KEYS",
    "UNSAY_MASTER_KEYS",
    "UNSAY_KEY_PROVIDER",
    "UNSAY_KMS_KEY_ID",
    "UNSAY_KMS_REGION",
    "UNSAY_KMS_ENDPOINT",
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "UNSAY_OAUTH_CLIENTS",
    "UNSAY_PUBLIC_PATIENTS",
    "UNSAY_ALLOWED_ORIGINS",
    "UNSAY_SANDBOXES",
    "UNSAY_RATE_LIMIT",
    "UNSAY_DEVELOPMENT",
    "UNSAY_TWILIO_ACCOUNT_SID",
    "UNSAY_TWILIO_AUTH_TOKEN",
    "UNSAY_TWILIO_FROM",
    "UNSAY_TWILIO_ENDPOINT",
    "UNSAY_TWILIO_PREFIXES",
    "UNSAY_TWILIO_DAILY_LIMIT",
    "UNSAY_DEMO_TELEPHONE",
];

pub struct Config {
    admin_tokens: Vec<Hash>,
    pub token_keys: KeyRing,
    pub notary: Notary,
    pub provider: Provider,
    pub master_keys: Option<KeyRing>,
    pub kms: Option<Kms>,
    pub carrier: Option<Carrier>,
    /// Where `/demo` finds the simulated telephone.
    demo_telephone: Option<Url>,
    pub clients: Vec<Client>,
    /// Each as its team and its id.
    pub public_patients: Vec<(Id, Id)>,
    pub allowed_origins: Vec<String>,
    pub sandboxes: u32,
    pub rate: Rate,
    pub development: bool,
}

thread_local! {
    static CACHED: RefCell<Option<Cached>> = const { RefCell::new(None) };
}

struct Cached {
    env: JsValue,
    values: Values,
    config: Rc<Config>,
}

#[derive(PartialEq)]
struct Values([JsValue; NAMES.len()]);

fn fault(name: &str, problem: &str) -> Refusal {
    let refusal = Refusal::new(Code::NotConfigured, format!("{name} {problem}. See docs/configuration.md."));
    Refusal { cause: Some(format!("{name} {problem}")), retry_after: Some(60), ..refusal }
}

impl Values {
    fn get(&self, name: &str) -> Option<String> {
        let (_, value) = NAMES.iter().zip(&self.0).find(|(each, _)| **each == name)?;
        // wrangler.toml may give a variable as a number, a boolean or a table.
        let text = value.as_string().or_else(|| js_sys::JSON::stringify(value).ok()?.as_string())?;
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn list(&self, name: &str) -> Vec<String> {
        let text = self.get(name).unwrap_or_default();
        text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect()
    }

    fn parse<T>(&self, name: &str, parse: impl Fn(&str) -> Result<T, &'static str>) -> Result<Option<T>> {
        self.get(name).map(|text| parse(&text).map_err(|problem| fault(name, problem))).transpose()
    }

    fn ring(&self, name: &str) -> Result<KeyRing> {
        self.parse(name, str::parse)?.ok_or_else(|| fault(name, "is missing"))
    }

    fn kms(&self) -> Option<Kms> {
        Some(Kms {
            key_id: self.get("UNSAY_KMS_KEY_ID")?,
            region: self.get("UNSAY_KMS_REGION")?,
            endpoint: self.get("UNSAY_KMS_ENDPOINT"),
            access_key_id: self.get("AWS_ACCESS_KEY_ID")?,
            secret_access_key: self.get("AWS_SECRET_ACCESS_KEY")?,
            session_token: self.get("AWS_SESSION_TOKEN"),
        })
    }

    /// Secrets are set one at a time, so until all three are there the deployment simply has no carrier.
    fn carrier(&self) -> Result<Option<Carrier>> {
        let number = |text: &str| Number::international(text).ok_or("must be a number that starts with +");
        let from = self.parse("UNSAY_TWILIO_FROM", number)?;
        let tokens = self.list("UNSAY_TWILIO_AUTH_TOKEN");
        let (Some(account), Some(from), false) = (self.get("UNSAY_TWILIO_ACCOUNT_SID"), from, tokens.is_empty()) else {
            return Ok(None);
        };
        let prefixes = self.list("UNSAY_TWILIO_PREFIXES");
        if !prefixes.iter().all(|prefix| prefix.starts_with('+')) {
            return Err(fault("UNSAY_TWILIO_PREFIXES", "must list prefixes such as +44"));
        }
        let limit = self.parse("UNSAY_TWILIO_DAILY_LIMIT", |text| text.parse().map_err(|_| "must be a number"))?;
        let daily_limit = limit.unwrap_or(Allowance::ORDERS.limit);
        Ok(Some(Carrier { account, tokens, from, endpoint: self.get("UNSAY_TWILIO_ENDPOINT"), prefixes, daily_limit }))
    }

    fn require(&self, provider: Provider) -> Result<()> {
        let for_provider: &[&str] = match provider {
            Provider::Local => &["UNSAY_MASTER_KEYS"],
            Provider::AwsKms => &["UNSAY_KMS_KEY_ID", "UNSAY_KMS_REGION", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"],
        };
        let required = ["UNSAY_ADMIN_TOKEN", "UNSAY_TOKEN_KEYS", "UNSAY_RECEIPT_KEYS"].iter().chain(for_provider);
        match required.copied().filter(|name| self.get(name).is_none()).collect::<Vec<_>>().as_slice() {
            [] => Ok(()),
            [one] => Err(fault(one, "is missing")),
            several => Err(fault(&several.join(", "), "are missing")),
        }
    }

    fn config(&self) -> Result<Config> {
        let provider = |text: &str| care::json::from_value(text.into()).map_err(|_| "must be `local` or `aws-kms`");
        let provider = self.parse("UNSAY_KEY_PROVIDER", provider)?.unwrap_or(Provider::Local);
        self.require(provider)?;
        let admin_tokens = self.list("UNSAY_ADMIN_TOKEN");
        if admin_tokens.is_empty() || admin_tokens.iter().any(|token| token.len() < 32) {
            return Err(fault("UNSAY_ADMIN_TOKEN", "must have at least 32 characters"));
        }
        let public = |entry: &String| entry.split_once('/').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
        let public_patients = self.list("UNSAY_PUBLIC_PATIENTS").iter().map(public).collect::<Option<_>>();
        Ok(Config {
            admin_tokens: admin_tokens.iter().map(|token| Hash::of(token.as_bytes())).collect(),
            token_keys: self.ring("UNSAY_TOKEN_KEYS")?,
            notary: Notary::new(&self.ring("UNSAY_RECEIPT_KEYS")?),
            provider,
            master_keys: self.parse("UNSAY_MASTER_KEYS", str::parse)?,
            kms: self.kms(),
            carrier: self.carrier()?,
            demo_telephone: self.parse("UNSAY_DEMO_TELEPHONE", |text| Url::parse(text).map_err(|_| "must be a URL"))?,
            clients: self.parse("UNSAY_OAUTH_CLIENTS", Client::parse_all)?.unwrap_or_default(),
            public_patients: public_patients
                .ok_or_else(|| fault("UNSAY_PUBLIC_PATIENTS", "must list `team/patient`"))?,
            allowed_origins: self.list("UNSAY_ALLOWED_ORIGINS"),
            sandboxes: self.parse("UNSAY_SANDBOXES", |text| text.parse().map_err(|_| "must be a number"))?.unwrap_or(0),
            rate: self.parse("UNSAY_RATE_LIMIT", str::parse)?.unwrap_or(Rate::DEFAULT),
            development: self.get("UNSAY_DEVELOPMENT").as_deref() == Some("true"),
        })
    }
}

impl Config {
    /// An isolate can outlive a change of secrets, and is then given another `env`. Values are parsed only on a change.
    pub fn of(env: &Env) -> Result<Rc<Self>> {
        let env: &JsValue = env.as_ref();
        CACHED.with_borrow_mut(|cached| {
            if let Some(known) = cached.as_ref().filter(|known| known.env == *env) {
                return Ok(known.config.clone());
            }
            let values = Values(NAMES.map(|name| Reflect::get(env, &name.into()).unwrap_or_default()));
            let config = match cached.take().filter(|known| known.values == values) {
                Some(known) => known.config,
                None => Rc::new(values.config()?),
            };
            *cached = Some(Cached { env: env.clone(), values, config: config.clone() });
            Ok(config)
        })
    }

    /// Names the key that wraps new data keys. New secrets reach objects later than the Worker, so they compare this.
    pub fn wrapping_key(&self) -> String {
        let id = match self.provider {
            Provider::Local => self.master_keys.as_ref().map(|ring| ring.current().0),
            Provider::AwsKms => self.kms.as_ref().map(|kms| kms.key_id.as_str()),
        };
        format!("{}:{}", care::json::name(&self.provider), id.unwrap_or_default())
    }

    pub fn demo_telephone(&self) -> Option<&Url> {
        self.demo_telephone.as_ref().filter(|url| self.development && is_loopback(url))
    }

    pub fn reach(&self) -> Reach {
        if self.development { Reach::Development } else { Reach::Public }
    }

    pub fn is_admin(&self, token: &str) -> bool {
        let given = Hash::of(token.as_bytes());
        self.admin_tokens.iter().any(|known| same(&known.0, &given.0))
    }
}
