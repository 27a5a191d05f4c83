//! What an object's driver lends to the rules for one call.

use live_resources::{Random, Sql};

use crate::access::Rate;
use crate::ids;
use crate::store::Tx;
use crate::time::Time;
use crate::vault::Vault;

pub use crate::access::Stamp;
pub use crate::store::audit::{AuditPage, AuditRow};
pub use crate::store::remembering::Remembering;
pub use crate::store::retry::Retry;

#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub sql: &'a dyn Sql,
    pub random: &'a dyn Random,
    pub now: Time,
    pub rate: Rate,
}

impl<'a> Host<'a> {
    /// 96 random bits, as hex.
    pub fn new_id(&self) -> String {
        ids::random(self.random)
    }

    /// The handle that the parts of an object share, once its key is open.
    pub(crate) fn with_key(self, vault: &'a Vault) -> Tx<'a> {
        Tx { sql: self.sql, random: self.random, now: self.now, rate: self.rate, vault }
    }
}
