//! The patient's instructions and notes: one chain of versions for each topic.
//!
//! A head that fails its check is never spoken and never replaced by an older version. Voided words are dropped here,
//! as a version is opened, before anything else can see them.

mod dates;
mod draft;
mod head;
mod labels;
mod retries;
pub mod scheduled;
mod sql;
#[cfg(test)]
mod tests;
mod titles;
mod voids;

use std::cell::RefCell;
use std::collections::BTreeMap;

use live_resources::{Address, AppendError, Audience, Entry, Event, Hash, Id, ReadError, Salt, Store, Topic, View};

use super::damage::{Damage, Findings};
use crate::json;
use crate::record::{Record, SCHEME, State, VOIDED_TITLE, heard_as};
use crate::refusal::{Code, Refusal, Result};
use crate::store::Tx;

pub use draft::{Draft, Drafter};
pub use head::{Audio, Head, StepsAre, Version};

pub struct Plan<'a> {
    tx: Tx<'a>,
    store: Store<'a>,
    damage: &'a Findings,
    /// A write opens the old head to draft from it, then again for each retraction.
    last_opened: RefCell<Option<Version>>,
    /// For each head that was asked about, since working them out opens every voided version.
    voided_titles: RefCell<BTreeMap<(Id, u32), Vec<String>>>,
}

/// A version that has just become the head.
pub struct Appended {
    pub before: Option<Head>,
    pub head: Head,
    pub entry: Entry,
}

impl From<AppendError> for Refusal {
    fn from(error: AppendError) -> Self {
        match error {
            AppendError::AudienceFixed => Self::new(Code::AudienceConflict, "A domain's audience never changes."),
            AppendError::Sql(error) => error.into(),
        }
    }
}

impl<'a> Plan<'a> {
    pub fn new(tx: Tx<'a>, patient: &'a Id, damage: &'a Findings) -> Self {
        Self {
            tx,
            store: Store::new(tx.sql, &tx.vault.records, patient),
            damage,
            last_opened: RefCell::default(),
            voided_titles: RefCell::default(),
        }
    }

    pub fn topics(&self, view: &View) -> Result<Vec<Topic>> {
        let survey = self.store.survey(view)?;
        if survey.nameless > 0 {
            self.damage.note_row("topics", survey.nameless);
        }
        Ok(survey.topics)
    }

    /// Forbidden, absent and another patient's are all `None`.
    pub fn resolve(&self, view: &View, address: &Address) -> Result<Option<Topic>> {
        Ok(self.store.resolve(view, address)?)
    }

    /// The head of the chain that `uri` names, and the version that it asks for.
    pub fn locate(&self, view: &View, uri: &str) -> Result<Option<(Head, u32)>> {
        let Some(address) = Address::parse(SCHEME, uri) else { return Ok(None) };
        let Some(topic) = self.resolve(view, &address)? else { return Ok(None) };
        let number = address.version.unwrap_or(topic.head());
        if number > topic.head() {
            return Ok(None);
        }
        Ok(Some((self.head(topic)?, number)))
    }

    /// Where the log of appended versions stands.
    pub fn position(&self) -> Result<i64> {
        Ok(self.store.position()?)
    }

    /// `None` if `position` is ahead of the log, or more than `reach` behind it.
    pub fn events_after(&self, view: &View, position: i64, reach: u32) -> Result<Option<Vec<Event>>> {
        Ok(self.store.events(view, position, reach)?)
    }

    pub fn events_before(&self, position: i64, limit: u32) -> Result<Vec<Event>> {
        Ok(self.store.events_before(&View::everything(), position, limit)?)
    }

    pub fn head(&self, topic: Topic) -> Result<Head> {
        // A damaged fingerprint reads as zeroes.
        let index = sql::index(self.tx.sql, topic.id())?.filter(|index| index.words != Hash::default());
        let stored = self.open(&topic, topic.head())?.filter(|_| index.is_some());
        let stored = stored.map(|version| self.without_a_voided_id(&topic, version)).transpose()?;
        if stored.is_none() {
            self.damage.note(Damage::Head { domain: topic.id().clone(), version: topic.head() });
        }
        let lost = sql::Index {
            words: Hash::default(),
            changed: topic.head(),
            awaits_reaffirm: false,
            has_voids: true,
            steps: StepsAre::AsWritten,
        };
        let sql::Index { words, changed, awaits_reaffirm, has_voids, steps } = index.unwrap_or(lost);
        let stored = stored.map(|version| steps.applied_to(version));
        Ok(Head { topic, words, changed, awaits_reaffirm, has_voids, stored })
    }

    pub fn head_of(&self, view: &View, domain: &Id) -> Result<Option<Head>> {
        self.store.topic(view, domain)?.map(|topic| self.head(topic)).transpose()
    }

    /// Every head in the view, highest priority first.
    pub fn heads(&self, view: &View) -> Result<Vec<Head>> {
        let mut heads = self.topics(view)?.into_iter().map(|topic| self.head(topic)).collect::<Result<Vec<_>>>()?;
        heads.sort_by(|a, b| b.priority().total_cmp(&a.priority()));
        Ok(heads)
    }

    /// Any version of the head's chain, without words or a title that were voided; `None` if it is absent or fails
    /// its check.
    pub fn version(&self, head: &Head, number: u32) -> Result<Option<Version>> {
        let Some(version) = self.open(&head.topic, number)? else {
            if (1..head.version()).contains(&number) {
                self.damage.note(Damage::History { domain: head.domain().clone(), version: number });
            }
            return Ok(None);
        };
        if !head.has_voids {
            return Ok(Some(version));
        }
        let mut version = self.without_a_voided_id(&head.topic, version)?;
        let title = &mut version.record.title;
        if *title != head.title() && self.voided_titles(&head.topic)?.contains(title) {
            *title = VOIDED_TITLE.into();
        }
        if sql::is_voided(self.tx.sql, head.domain(), number)? {
            let record = Record { aliases: Vec::new(), times: Vec::new(), ..version.record.without_words() };
            return Ok(Some(Version { record, voided: true, ..version }));
        }
        Ok(Some(version))
    }

    fn open(&self, topic: &Topic, number: u32) -> Result<Option<Version>> {
        let mut last = self.last_opened.borrow_mut();
        let is_wanted = |last: &Version| last.record.version == number && last.record.domain == *topic.id();
        if !last.as_ref().is_some_and(is_wanted) {
            let entry = readable(self.store.open(topic, number))?;
            let record = entry.as_ref().and_then(|entry| json::read(entry.record()).ok());
            *last = entry.zip(record).map(|(entry, record)| Version { entry, record, voided: false });
        }
        Ok(last.clone())
    }

    pub fn audio(&self, topic: &Topic, record: &Record) -> Result<Audio> {
        let Some(clip) = &record.clip else { return Ok(Audio::None) };
        let bytes = readable(self.store.attachment(topic, clip.stored_with, &clip.sha256))?;
        Ok(bytes.map_or(Audio::Damaged, Audio::Sound))
    }

    /// The newest voided versions, which a screen must remove.
    pub fn voided(&self, head: &Head) -> Result<Vec<u32>> {
        if head.has_voids { self.newest_voided(head.domain()) } else { Ok(Vec::new()) }
    }

    fn newest_voided(&self, domain: &Id) -> Result<Vec<u32>> {
        let rows = sql::newest_voided(self.tx.sql, domain)?;
        if rows.contains(&None) {
            self.damage.note_row("voided", domain);
        }
        Ok(rows.into_iter().flatten().collect())
    }

    /// The titles that came into this chain with words that were later voided.
    pub fn voided_titles(&self, topic: &Topic) -> Result<Vec<String>> {
        let key = (topic.id().clone(), topic.head());
        if let Some(known) = self.voided_titles.borrow().get(&key) {
            return Ok(known.clone());
        }
        let title_of = |number| Ok(self.open(topic, number)?.map(|version| version.record.title));
        let titles = titles::voided(&self.newest_voided(topic.id())?, title_of)?;
        self.voided_titles.borrow_mut().insert(key, titles.clone());
        Ok(titles)
    }

    /// A void that leaves no sound title falls back on the topic's id, which may give the voided title away.
    fn without_a_voided_id(&self, topic: &Topic, mut version: Version) -> Result<Version> {
        let record = &mut version.record;
        if record.state == State::EnteredInError && titles::gives_away(record, &self.voided_titles(topic)?) {
            record.title = VOIDED_TITLE.into();
        }
        Ok(version)
    }

    /// Two versions differ exactly when their fingerprints do.
    pub fn fingerprint(&self, record: &Record) -> Hash {
        self.under_title(&self.tx.vault.fingerprint(&record.substance()), record.title_that_counts())
    }

    /// That of any version, under its own title even where [`version`](Self::version) hides it.
    pub fn fingerprint_as_written(&self, head: &Head, number: u32) -> Result<Option<Hash>> {
        Ok(self.open(&head.topic, number)?.map(|version| self.fingerprint(&version.record)))
    }

    /// The fingerprint of some words under a title, from that of the words alone.
    pub fn under_title(&self, words: &Hash, title: &str) -> Hash {
        self.tx.vault.fingerprint(&format!("{}|{}", String::from(*words), heard_as(title)))
    }

    pub fn append(&self, Draft { record, clip, before }: Draft) -> Result<Appended> {
        let (topic, entry) = self.store.append(&record.domain, record.audience, json::text(&record), self.tx.random)?;
        let version = Version { entry: entry.clone(), record, voided: false };
        let head = self.index(topic, version, clip.as_deref(), before.as_ref())?;
        Ok(Appended { before, head, entry })
    }

    /// Appends a version of an export, as the very `text` and `salt` that it had, so that its hashes come back.
    pub fn append_exported(&self, draft: Draft, text: String, salt: Salt) -> Result<Appended> {
        let Draft { record, clip, before } = draft;
        let (topic, entry) = self.store.append_salted(&record.domain, record.audience, text, salt, self.tx.random)?;
        let version = Version { entry: entry.clone(), record, voided: false };
        let head = self.index(topic, version, clip.as_deref(), before.as_ref())?;
        Ok(Appended { before, head, entry })
    }

    /// Stores what goes beside a new head: its clip, what it voids and its fingerprint.
    fn index(&self, topic: Topic, new: Version, clip: Option<&[u8]>, before: Option<&Head>) -> Result<Head> {
        let record = &new.record;
        if let Some(bytes) = clip {
            self.store.attach(&topic, bytes, self.tx.random)?;
        }
        for version in &record.voids {
            sql::void(self.tx.sql, &record.domain, *version)?;
        }
        let words = self.fingerprint(record);
        // After a restore nobody knows what anyone was last told, so even the same words are a change.
        let unchanged = before.filter(|before| before.words == words && (record.carried || !before.awaits_reaffirm));
        let changed = unchanged.map_or(record.version, |before| before.changed);
        let has_voids = !record.voids.is_empty() || before.is_some_and(|before| before.has_voids);
        let awaits_reaffirm = record.carried && before.is_some_and(|before| before.awaits_reaffirm);
        let index = sql::Index { words, changed, awaits_reaffirm, has_voids, steps: StepsAre::AsWritten };
        sql::store_index(self.tx.sql, &record.domain, &index)?;
        Ok(Head {
            words,
            changed,
            awaits_reaffirm,
            has_voids,
            stored: Some(self.without_a_voided_id(&topic, new)?),
            topic,
        })
    }

    /// Nothing of this topic is spoken until someone writes its next version.
    pub fn silence(&self, domain: &Id) -> Result<()> {
        self.stop_steps(domain, StepsAre::Suspended)?;
        sql::await_reaffirmation(self.tx.sql, domain)
    }

    /// It holds for the head, and passes into the next version.
    pub fn stop_steps(&self, domain: &Id, how: StepsAre) -> Result<()> {
        sql::stop_steps(self.tx.sql, domain, how)
    }

    /// The latest version that `counts`, unless one that cannot be read comes first.
    pub fn latest(&self, head: &Head, counts: impl Fn(&Record) -> bool) -> Result<Option<Version>> {
        let mut version = head.stored.clone();
        while let Some(later) = version.as_ref().filter(|version| !counts(&version.record)) {
            version = self.version(head, later.record.version.saturating_sub(1))?;
        }
        Ok(version)
    }

    /// Whether the lead has already looked into a break at this very version.
    pub fn is_resolved(&self, domain: &Id, version: u32) -> Result<bool> {
        Ok(sql::resolved_break(self.tx.sql, domain)? == Some(version))
    }

    pub fn resolve_break(&self, domain: &Id, version: u32) -> Result<()> {
        sql::store_resolved_break(self.tx.sql, domain, version)
    }

    /// The first version of every speakable topic; `None` if that or its head cannot be read. Damage can make a
    /// speakable topic look internal, so an internal one whose first version cannot be read is a `None` too.
    pub fn first_versions(&self) -> Result<Vec<Option<Record>>> {
        let mut firsts = Vec::new();
        for topic in self.topics(&View::everything())? {
            let first = self.open(&topic, 1)?.map(|version| version.record);
            if topic.audience() == Audience::User || first.is_none() {
                firsts.push(self.open(&topic, topic.head())?.and(first));
            }
        }
        Ok(firsts)
    }

    /// Whether the stored fingerprints cover titles. Those of format 1 do not.
    pub fn fingerprints_cover_titles(&self) -> Result<bool> {
        sql::fingerprints_cover_titles(self.tx.sql)
    }

    /// `new` has each head's fingerprint, with its title.
    pub fn cover_titles(&self, new: &[(&Id, Hash)]) -> Result<()> {
        new.iter().try_for_each(|(domain, words)| sql::store_words(self.tx.sql, domain, words))?;
        sql::note_that_fingerprints_cover_titles(self.tx.sql)
    }

    pub fn retries(&self) -> retries::Retries<'a> {
        retries::Retries::new(self.tx)
    }
}

fn readable<T>(read: Result<T, ReadError>) -> Result<Option<T>> {
    match read {
        Ok(value) => Ok(Some(value)),
        Err(ReadError::Absent | ReadError::Broken(_)) => Ok(None),
        Err(ReadError::Sql(error)) => Err(error.into()),
    }
}
