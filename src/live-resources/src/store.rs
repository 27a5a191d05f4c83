//! Versions are only ever appended, and one that fails its check is reported by number, never passed over.

use crate::{
    Address, Audience, FromValue, Hash, Id, Key, Link, Migration, Random, Salt, Speakable, Sql, SqlError, Value, View,
    commit, link, migrate, params,
};

const MIGRATIONS: &[Migration] = &[&[
    "CREATE TABLE topics (topic TEXT PRIMARY KEY, audience TEXT NOT NULL, head INTEGER NOT NULL, hash BLOB NOT NULL)
     WITHOUT ROWID",
    "CREATE TABLE versions (position INTEGER PRIMARY KEY, topic TEXT NOT NULL, version INTEGER NOT NULL, prev_hash BLOB,
     commitment BLOB NOT NULL, hash BLOB NOT NULL, sealed BLOB NOT NULL, UNIQUE (topic, version))",
    "CREATE TABLE attachments (topic TEXT NOT NULL, version INTEGER NOT NULL, sealed BLOB NOT NULL,
     PRIMARY KEY (topic, version))",
]];

/// One subject's chains. Run writes inside a transaction of the same [`Sql`], together with your own rows.
#[derive(Clone, Copy)]
pub struct Store<'a> {
    pub(crate) sql: &'a dyn Sql,
    key: &'a Key,
    subject: &'a Id,
}

/// A topic that some [`View`] allowed, as it stood when it was looked up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topic {
    address: Address,
    head: u32,
    hash: Hash,
}

/// What [`Store::survey`] found.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// The topics that the view allows, by name.
    pub topics: Vec<Topic>,
    /// Rows whose name is damaged. Tell a person, since a topic is missing for each.
    pub nameless: u32,
}

/// A version that opened in its slot and matches its hashes.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its hashes.
    pub link: Link,
    /// The hash of the version before it.
    pub prev_hash: Option<Hash>,
    /// Its place in the event log.
    pub position: i64,
    /// The salt of its commitment.
    pub salt: Salt,
    record: String,
    audience: Audience,
}

/// One step of [`Store::check`].
#[derive(Clone, Debug)]
pub struct Checked {
    /// The version that was checked.
    pub version: u32,
    /// Its hashes as they are stored, unless its row is gone.
    pub link: Option<Link>,
    /// The version, if it opens, matches its hashes and follows the one before it.
    pub entry: Option<Entry>,
}

/// Why a version could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// The topic never had that version.
    #[error("no such version")]
    Absent,
    /// It was changed, moved or removed. Do not fall back on an older version: tell a person.
    #[error("version {0} fails its check")]
    Broken(u32),
    /// Try again.
    #[error(transparent)]
    Sql(#[from] SqlError),
}

/// Why a version could not be appended.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AppendError {
    /// The topic belongs to the other audience. Use another topic.
    #[error("a topic's audience never changes")]
    AudienceFixed,
    /// Roll back, and try again.
    #[error(transparent)]
    Sql(#[from] SqlError),
}

type TopicRow = (Id, Value, Value, Hash);
type VersionRow = (i64, u32, Option<Hash>, Hash, Hash, Value);

impl Topic {
    /// Its name.
    pub fn id(&self) -> &Id {
        &self.address.topic
    }

    /// Who it is for.
    pub fn audience(&self) -> Audience {
        self.address.audience
    }

    /// The number of its newest version.
    pub fn head(&self) -> u32 {
        self.head
    }

    /// The address of its head.
    pub fn address(&self) -> &Address {
        &self.address
    }

    fn slot(&self, version: u32) -> String {
        format!("{}|{}|{version}|{}", self.address.subject, self.id(), self.audience().as_str())
    }
}

impl Entry {
    /// The exact text that was hashed.
    pub fn record(&self) -> &str {
        &self.record
    }

    /// The record as `read` understands it, unless it is internal or `read` gives nothing.
    pub fn speakable<T>(&self, read: impl FnOnce(&str) -> Option<T>) -> Option<Speakable<T>> {
        (self.audience == Audience::User).then(|| read(&self.record)).flatten().map(Speakable)
    }
}

impl<'a> Store<'a> {
    /// Creates the tables, or brings them up to date.
    pub fn migrate(sql: &dyn Sql) -> Result<(), SqlError> {
        migrate(sql, "live-resources", MIGRATIONS)
    }

    /// The chains of `subject`, who has this database to itself.
    pub fn new(sql: &'a dyn Sql, key: &'a Key, subject: &'a Id) -> Self {
        Self { sql, key, subject }
    }

    /// The topics that `view` allows, by name.
    pub fn topics(&self, view: &View) -> Result<Vec<Topic>, SqlError> {
        Ok(self.survey(view)?.topics)
    }

    /// The same, and how many rows no longer name a topic.
    pub fn survey(&self, view: &View) -> Result<Survey, SqlError> {
        let mut survey = Survey::default();
        for row in self.sql.each("SELECT topic, audience, head, hash FROM topics ORDER BY topic", &[])? {
            match row {
                Some(row) => survey.topics.extend(self.admit(view, row)?),
                None => survey.nameless = survey.nameless.saturating_add(1),
            }
        }
        Ok(survey)
    }

    /// One topic. Forbidden and absent are both `None`.
    pub fn topic(&self, view: &View, id: &Id) -> Result<Option<Topic>, SqlError> {
        let row = self.sql.first("SELECT topic, audience, head, hash FROM topics WHERE topic = ?1", params![id])?;
        row.map_or(Ok(None), |row| self.admit(view, row))
    }

    /// The topic at `address`. Forbidden, absent, another subject's and under the other scheme are all `None`.
    pub fn resolve(&self, view: &View, address: &Address) -> Result<Option<Topic>, SqlError> {
        let topic = self.topic(view, &address.topic)?;
        Ok(topic.filter(|topic| address.subject == *self.subject && address.audience == topic.audience()))
    }

    fn admit(&self, view: &View, (topic, audience, head, hash): TopicRow) -> Result<Option<Topic>, SqlError> {
        let (head, hash) = match u32::from_value(head).filter(|head| *head > 0) {
            Some(head) => (head, hash),
            // No version has a hash of zeroes, so this head fails its check.
            None => (self.last_stored(&topic)?, Hash::default()),
        };
        let audience = String::from_value(audience).unwrap_or_default();
        let stored = [Audience::User, Audience::Assistant].into_iter().find(|each| each.as_str() == audience);
        let audience = stored.unwrap_or(Audience::User);
        let mut topic =
            Topic { address: Address { audience, subject: self.subject.clone(), topic, version: None }, head, hash };
        if stored.is_none() {
            topic.address.audience = self.recover_audience(&topic)?;
        }
        Ok(view.allows(topic.id(), topic.audience()).then_some(topic))
    }

    /// For a row whose audience cannot be read. A version is sealed with its audience, so only a topic that was
    /// speakable opens as speakable. Any other is taken to be internal.
    fn recover_audience(&self, as_speakable: &Topic) -> Result<Audience, SqlError> {
        let head = self.rows(as_speakable, as_speakable.head, 1)?.pop();
        if head.and_then(|row| self.verified(as_speakable, row)).is_none() {
            return Ok(Audience::Assistant);
        }
        let mend = "UPDATE topics SET audience = ?2 WHERE topic = ?1";
        self.sql.execute(mend, params![as_speakable.id(), Audience::User])?;
        Ok(Audience::User)
    }

    fn last_stored(&self, topic: &Id) -> Result<u32, SqlError> {
        let last = "SELECT max(version) FROM versions WHERE topic = ?1 AND version BETWEEN 1 AND ?2";
        Ok(self.sql.value(last, params![topic, u32::MAX])?.unwrap_or(1))
    }

    /// Appends `record` as the topic's next version, and returns the topic as it then stands.
    pub fn append(
        &self,
        id: &Id,
        audience: Audience,
        record: String,
        random: &dyn Random,
    ) -> Result<(Topic, Entry), AppendError> {
        self.append_salted(id, audience, record, Hash(random.bytes()), random)
    }

    /// Like [`append`](Self::append), with the salt that the record had in an export, so that its hashes come back.
    pub fn append_salted(
        &self,
        id: &Id,
        audience: Audience,
        record: String,
        salt: Salt,
        random: &dyn Random,
    ) -> Result<(Topic, Entry), AppendError> {
        let before = self.topic(&View::everything(), id)?;
        if before.as_ref().is_some_and(|before| before.audience() != audience) {
            return Err(AppendError::AudienceFixed);
        }
        let version = before.as_ref().map_or(1, |before| before.head.saturating_add(1));
        let prev_hash = before.map(|before| before.hash);
        let commitment = commit(&salt, &record);
        let hash = link(prev_hash.as_ref(), &commitment);
        let address = Address { audience, subject: self.subject.clone(), topic: id.clone(), version: None };
        let topic = Topic { address, head: version, hash };
        let sealed = self.key.seal(&topic.slot(version), &[&salt.0, record.as_bytes()].concat(), random);
        let position = self.sql.value(
            "INSERT INTO versions (topic, version, prev_hash, commitment, hash, sealed) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
             RETURNING position",
            params![id, version, prev_hash, commitment, hash, sealed],
        )?;
        self.sql.execute(
            "INSERT INTO topics VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET head = ?3, hash = ?4",
            params![id, audience, version, hash],
        )?;
        let link = Link { version, commitment, version_hash: hash };
        Ok((topic, Entry { link, prev_hash, position: position.unwrap_or(0), salt, record, audience }))
    }

    /// Opens one version. The head opens only if it is the last row of its chain.
    pub fn open(&self, topic: &Topic, version: u32) -> Result<Entry, ReadError> {
        if !(1..=topic.head).contains(&version) {
            return Err(ReadError::Absent);
        }
        let mut rows = self.rows(topic, version, if version == topic.head { 2 } else { 1 })?;
        let only = rows.pop().filter(|row| rows.is_empty() && row.1 == version);
        only.and_then(|row| self.verified(topic, row)).ok_or(ReadError::Broken(version))
    }

    /// Checks up to `limit` versions after `after`, where 0 starts the chain. Memory is bounded by `limit`.
    pub fn check(&self, topic: &Topic, after: u32, limit: u32) -> Result<Vec<Checked>, SqlError> {
        let mut rows = self.rows(topic, after.max(1), limit.saturating_add(2))?.into_iter().peekable();
        let mut previous = rows.next_if(|row| row.1 == after).map(|row| row.4);
        let mut checked = Vec::new();
        for version in after.saturating_add(1)..=topic.head.min(after.saturating_add(limit)) {
            let row = rows.next_if(|row| row.1 == version);
            let link = row.as_ref().map(|row| Link { version, commitment: row.3, version_hash: row.4 });
            let ends_well = version < topic.head || rows.peek().is_none();
            let entry = row.filter(|row| ends_well && row.2 == previous).and_then(|row| self.verified(topic, row));
            previous = link.map(|link| link.version_hash);
            checked.push(Checked { version, link, entry });
        }
        Ok(checked)
    }

    fn rows(&self, topic: &Topic, from: u32, limit: u32) -> Result<Vec<VersionRow>, SqlError> {
        // SQLite prepares a statement again on every run if its limit is a bare parameter.
        let rows = self.sql.each(
            "SELECT position, version, prev_hash, commitment, hash, sealed FROM versions
             WHERE topic = ?1 AND version >= ?2 ORDER BY version LIMIT ?3 + 0",
            params![topic.id(), from, limit],
        )?;
        // A row whose number is damaged is a gap in its chain.
        Ok(rows.into_iter().flatten().collect())
    }

    fn verified(&self, topic: &Topic, row: VersionRow) -> Option<Entry> {
        let (position, version, prev_hash, commitment, hash, sealed) = row;
        let plain = self.key.open(&topic.slot(version), &Vec::from_value(sealed)?).ok()?;
        let (salt, record) = plain.split_first_chunk::<32>()?;
        let (salt, record) = (Hash(*salt), std::str::from_utf8(record).ok()?.to_owned());
        let sound = commit(&salt, &record) == commitment
            && link(prev_hash.as_ref(), &commitment) == hash
            && (version < topic.head || hash == topic.hash);
        let link = Link { version, commitment, version_hash: hash };
        sound.then_some(Entry { link, prev_hash, position, salt, record, audience: topic.audience() })
    }

    /// Stores bytes beside the topic's head, in a row of their own. Put their digest in the record to chain them.
    pub fn attach(&self, topic: &Topic, bytes: &[u8], random: &dyn Random) -> Result<(), SqlError> {
        let sealed = self.key.seal(&format!("{}|attachment", topic.slot(topic.head)), bytes, random);
        self.sql.execute("INSERT INTO attachments VALUES (?1, ?2, ?3)", params![topic.id(), topic.head, sealed])
    }

    /// The bytes stored beside `version`, which must have the digest that its record names.
    pub fn attachment(&self, topic: &Topic, version: u32, digest: &Hash) -> Result<Vec<u8>, ReadError> {
        let sealed = self.sql.value::<Value>(
            "SELECT sealed FROM attachments WHERE topic = ?1 AND version = ?2",
            params![topic.id(), version],
        )?;
        let slot = format!("{}|attachment", topic.slot(version));
        let bytes = sealed.and_then(Vec::from_value).and_then(|sealed| self.key.open(&slot, &sealed).ok());
        bytes.filter(|bytes| Hash::of(bytes) == *digest).ok_or(ReadError::Broken(version))
    }
}
