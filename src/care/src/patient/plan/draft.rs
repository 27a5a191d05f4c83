//! From a write and the head before it to the next record. Every refusal comes from here, before anything is stored.

use live_resources::{Audience, Hash, View};

use super::{Audio, Head, Plan, dates, labels, voids};
use crate::item;
use crate::patient::damage::Damage;
use crate::record::{
    Author, ClipDigest, DEFAULT_PRIORITY, FORMAT, Record, State, UNTITLED, VOIDED_TITLE, default_title,
};
use crate::refusal::{Code, Refusal, Result};
use crate::settings::Settings;
use crate::time::Time;
use crate::write::Write;

const MAX_DOMAINS: usize = 200;
const SANDBOX_VERSIONS: i64 = 300;
const SANDBOX_CLIP: usize = 64 * 1024;

pub struct Draft {
    pub record: Record,
    pub clip: Option<Vec<u8>>,
    pub before: Option<Head>,
}

pub struct Drafter<'a> {
    pub plan: &'a Plan<'a>,
    pub settings: &'a Settings,
    pub now: Time,
    /// What the next version is stamped with.
    pub written_at: Time,
}

impl Drafter<'_> {
    pub fn draft(&self, author: &Author, write: &Write) -> Result<Draft> {
        let clip = write.clip.as_ref().map(|clip| clip.decode()).transpose()?;
        self.room_in_a_sandbox(clip.as_deref())?;
        let before = self.plan.head_of(&View::everything(), &write.domain)?;
        let audience = self.audience(write, before.as_ref())?;
        let by_a_clinician = self.last_by_a_clinician(before.as_ref())?;
        check_expected_version(write, before.as_ref())?;

        let last = before.as_ref().and_then(|head| head.stored.as_ref()).map(|version| &version.record);
        let authored_at = self.authored_at(write, by_a_clinician.as_ref())?;
        let version = before.as_ref().map_or(0, Head::version).saturating_add(1);
        let (ends_at, ends_by) = dates::stop_date(author, write, last, self.now)?.unzip();
        let record = Record {
            format: FORMAT,
            patient: write.patient.clone(),
            domain: write.domain.clone(),
            version,
            audience,
            state: write.state(),
            value: write.value.clone().map(String::from),
            plain: write.plain.clone().map(String::from),
            precaution: write.precaution.clone().map(String::from),
            clip: write.clip.as_ref().zip(clip.as_ref()).map(|(clip, bytes)| ClipDigest {
                mime_type: clip.mime_type.clone(),
                sha256: Hash::of(bytes),
                bytes: bytes.len(),
                stored_with: version,
            }),
            title: title(write, before.as_ref()),
            priority: write.priority.or(last.map(|last| last.priority)).unwrap_or(DEFAULT_PRIORITY),
            author_id: author.id.clone(),
            author_label: author.label.clone(),
            authored_at,
            written_at: self.written_at,
            stale_after: write.stale_after.unwrap_or_else(|| authored_at.plus_days(self.settings.review_days)),
            ends_at,
            ends_by,
            confirm_within: write.confirm_within.unwrap_or(self.settings.confirm_within),
            urgent: write.urgent == Some(true),
            voids: Vec::new(),
            reaffirms: None,
            carried: false,
            kind: None,
            times: Vec::new(),
            retimed: None,
            aliases: Vec::new(),
            steps: None,
            scheduled: false,
            act: None,
            prescriber: None,
        };
        let record = match &before {
            Some(head) if write.is_reaffirmation() => self.reaffirmed(record, write, head)?,
            Some(head) if record.state == State::EnteredInError => self.voiding(record, write, head)?,
            _ => self.with_new_words(record, write, before.as_ref())?,
        };
        let steps = dates::steps(author, write, &record, before.as_ref(), self.now)?;
        Ok(Draft { record: Record { steps, ..record }, clip, before })
    }

    fn last_by_a_clinician(&self, head: Option<&Head>) -> Result<Option<Record>> {
        let Some(head) = head else { return Ok(None) };
        Ok(self.plan.latest(head, |record| !record.is_by_the_clock())?.map(|last| last.record))
    }

    fn with_new_words(&self, mut record: Record, write: &Write, before: Option<&Head>) -> Result<Record> {
        let last = before.and_then(|head| head.stored.as_ref()).map(|version| &version.record);
        // Words that resume after a hold are not new, and keep their times.
        let instruction = match before {
            Some(head) if last.is_some_and(|last| last.state != State::Active) => {
                let number = voids::by_default(self.plan, head)?.first().copied().unwrap_or_default();
                self.plan.version(head, number)?.map(|version| version.record)
            }
            _ => last.cloned(),
        };
        labels::apply(&mut record, write, last, instruction.as_ref());
        Ok(record)
    }

    fn voiding(&self, mut record: Record, write: &Write, head: &Head) -> Result<Record> {
        record.voids = voids::chosen(self.plan, head, write, &record)?;
        let leaves_the_head = write.voids_exactly() && !record.voids.contains(&head.version());
        // Words that stay in force keep their title. An earlier void has only a title that it fell back on.
        if write.title.is_none() && (!leaves_the_head || head.state() == State::EnteredInError) {
            record.title = voids::sound_title(self.plan, head, &record)?;
        }
        if leaves_the_head {
            if record.words().next().is_some() {
                return Err(Refusal::invalid("value", "The current words stay in force, so this void takes no note."));
            }
            let last = self.sound_head(head, "voids")?;
            let mut record = Record { ends_at: last.ends_at, ends_by: last.ends_by.clone(), ..record };
            record = carrying(record, write, &last);
            return Ok(Record { carried: true, stale_after: last.stale_after, ..record });
        }
        // Aliases that came with voided words may be another patient's too.
        let sound = voids::last_sound(self.plan, head, &record.voids)?;
        labels::apply(&mut record, write, sound.as_ref(), None);
        Ok(record)
    }

    fn audience(&self, write: &Write, before: Option<&Head>) -> Result<Audience> {
        if let Some(fixed) = before.map(|head| head.topic.audience()) {
            let message = format!("This domain's audience is `{}` for good. Use another domain.", fixed.as_str());
            let changed = write.audience.is_some_and(|asked| asked != fixed);
            return if changed { Err(Refusal::new(Code::AudienceConflict, message).at("audience")) } else { Ok(fixed) };
        }
        if write.expected_version.is_some_and(|expected| expected > 0) {
            // The conflict that follows is the better answer.
            return Ok(Audience::Assistant);
        }
        if write.is_reaffirmation() || write.state() != State::Active {
            let field = if write.is_reaffirmation() { "reaffirm" } else { "state" };
            return Err(Refusal::invalid(field, "This domain has no instruction yet. Check its name."));
        }
        if item::is_reserved(&write.domain) {
            return Err(Refusal::invalid("domain", "Unsay keeps that name for its own worklist items. Use another."));
        }
        self.room_for_a_domain(0)?;
        let required = "This is a new domain. Check its name, or give `audience`: `user` or `assistant`.";
        write.audience.ok_or_else(|| Refusal::invalid("audience", required))
    }

    /// `others` are new in the same act.
    pub fn room_for_a_domain(&self, others: usize) -> Result<()> {
        if self.plan.topics(&View::everything())?.len().saturating_add(others) >= MAX_DOMAINS {
            let message = format!("The limit is {MAX_DOMAINS} domains for a patient. Reuse one.");
            return Err(Refusal::new(Code::TooLarge, message).at("domain"));
        }
        Ok(())
    }

    pub fn room_in_a_sandbox(&self, clip: Option<&[u8]>) -> Result<()> {
        let big_clip = clip.is_some_and(|clip| clip.len() > SANDBOX_CLIP);
        if self.settings.sandbox && (big_clip || self.plan.position()? >= SANDBOX_VERSIONS) {
            let message = format!("The limit in a sandbox is {SANDBOX_VERSIONS} versions, and 64 KiB for a clip.");
            return Err(Refusal::new(Code::TooLarge, message));
        }
        Ok(())
    }

    fn authored_at(&self, write: &Write, last: Option<&Record>) -> Result<Time> {
        match write.authored_at {
            Some(time) if time > self.now => Err(Refusal::invalid("authoredAt", "It is in the future. Leave it out.")),
            Some(time) if last.is_some_and(|last| time < last.authored_at) => {
                let message = "The current instruction is newer than this one, and stays. Check which is right.";
                Err(Refusal::new(Code::OlderThanHead, message).at("authoredAt"))
            }
            time => Ok(time.unwrap_or(self.now)),
        }
    }

    fn reaffirmed(&self, record: Record, write: &Write, head: &Head) -> Result<Record> {
        let last = self.sound_head(head, "reaffirm")?;
        if !last.state.is_live() && !head.awaits_reaffirm {
            return Err(Refusal::invalid("reaffirm", "No instruction is in force here. Write new words."));
        }
        let record = carrying(record, write, &last);
        if record.retimed != last.retimed {
            return Err(Refusal::invalid("times", "Other times of day are a change. Write the words again with them."));
        }
        if write.only_relabels() {
            return Ok(Record { carried: true, stale_after: last.stale_after, ..record });
        }
        Ok(record)
    }

    /// The head's record, for a write that repeats it. `field` is the one that asks for that.
    fn sound_head(&self, head: &Head, field: &str) -> Result<Record> {
        let unreadable = || Refusal::invalid(field, "The current version fails its check. Write the words again.");
        let last = head.stored.clone().ok_or_else(unreadable)?.record;
        match self.plan.audio(&head.topic, &last)? {
            Audio::Damaged => {
                self.plan.damage.note(Damage::Head { domain: head.domain().clone(), version: head.version() });
                Err(unreadable())
            }
            Audio::None | Audio::Sound(_) => Ok(last),
        }
    }
}

/// The new record, with the words of the `last` one.
fn carrying(record: Record, write: &Write, last: &Record) -> Record {
    let Record { state, value, plain, precaution, clip, act, prescriber, .. } = last.clone();
    let mut record =
        Record { state, value, plain, precaution, clip, act, prescriber, reaffirms: Some(last.origin()), ..record };
    labels::apply(&mut record, write, Some(last), Some(last));
    record
}

fn title(write: &Write, before: Option<&Head>) -> String {
    match (&write.title, before) {
        (Some(title), _) => title.to_string(),
        (None, Some(head))
            if head.title() == VOIDED_TITLE && write.state() == State::Active && !write.is_reaffirmation() =>
        {
            UNTITLED.into()
        }
        (None, Some(head)) => head.title(),
        (None, None) => default_title(&write.domain),
    }
}

/// The clock does not outrank a clinician. One who saw the version before an ending may still write, provided that
/// she says what is to become of the stop date.
fn check_expected_version(write: &Write, before: Option<&Head>) -> Result<()> {
    let current = before.map_or(0, Head::version);
    let Some(expected) = write.expected_version.filter(|expected| *expected != current) else { return Ok(()) };
    let has_just_ended =
        before.is_some_and(|head| head.state() == State::Ended) && expected.saturating_add(1) == current;
    if has_just_ended && write.ends_at.is_some() {
        return Ok(());
    }
    let message = format!("This domain is now at version {current}. Read it, then write again.");
    Err(Refusal { current: Some(current), ..Refusal::new(Code::VersionConflict, message).at("expectedVersion") })
}
