//! A connection that does not run the same `SELECT` twice.
//!
//! An object is the only writer of its database, and most requests begin by reading the same few rows. So the latest
//! small results are kept, each until a table that it names is written to or a transaction is rolled back.
//! That is sound for schemas without triggers, views or foreign keys, and for statements that read no clock or dice.

#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;

use live_resources::{Param, Sql, SqlError, ToParam, Value};

/// Many objects share an isolate's memory, so each keeps only this many results, of at most this many bytes.
const MOST_KEPT: usize = 32;
const LARGEST_KEPT: usize = 2048;
/// A version is checked whenever it is opened, and the check is of what is stored.
const NEVER_KEPT: [&str; 2] = ["versions", "attachments"];

/// Where a statement's text is, which is quicker to compare than the text.
type Address = (usize, usize);
type Rows = Vec<Vec<Value>>;

/// A word of a statement, by its hash. If two collide, a result is only forgotten too soon.
#[derive(Clone, Copy, PartialEq)]
struct Word(u32);

impl Word {
    fn of(word: &str) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::new().hash_one(word) as u32)
    }
}

/// What a statement does to the database.
#[derive(Clone)]
enum Effect {
    /// Its tables are among these words.
    Reads(Rc<[Word]>),
    /// Its result is [never kept](NEVER_KEPT).
    ReadsAfresh,
    /// It changes this table alone.
    Writes(Word),
    /// It may change anything.
    Unknown,
}

thread_local! {
    static EFFECTS: RefCell<BTreeMap<Address, Effect>> = RefCell::default();
}

fn address(statement: &'static str) -> Address {
    (statement.as_ptr().addr(), statement.len())
}

impl Effect {
    fn of(statement: &'static str) -> Self {
        EFFECTS
            .with_borrow_mut(|known| known.entry(address(statement)).or_insert_with(|| Self::read(statement)).clone())
    }

    fn read(statement: &str) -> Self {
        let lower = statement.to_ascii_lowercase();
        let words: Vec<&str> =
            lower.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
        match words.as_slice() {
            ["select", rest @ ..] if rest.iter().any(|word| NEVER_KEPT.contains(word)) => Self::ReadsAfresh,
            ["select", rest @ ..] => Self::Reads(rest.iter().copied().map(Word::of).collect()),
            ["insert", "or", _, "into", table, ..]
            | ["insert", "into", table, ..]
            | ["update", "or", _, table, ..]
            | ["update", table, ..]
            | ["delete", "from", table, ..] => Self::Writes(Word::of(table)),
            _ => Self::Unknown,
        }
    }
}

struct Read {
    statement: Address,
    words: Rc<[Word]>,
    params: Vec<Value>,
    rows: Rows,
}

pub struct Remembering<S> {
    inner: S,
    /// Oldest first.
    reads: RefCell<VecDeque<Read>>,
}

impl<S: Sql> Remembering<S> {
    pub fn new(inner: S) -> Self {
        Self { inner, reads: RefCell::default() }
    }

    /// Whoever changes the database through this must then call [`forget`](Self::forget).
    pub fn inner(&self) -> &S {
        &self.inner
    }

    pub fn forget(&self) {
        self.reads.take();
    }

    fn forget_what_it_changes(&self, effect: &Effect) {
        match effect {
            Effect::Reads(_) | Effect::ReadsAfresh => {}
            Effect::Writes(table) => self.reads.borrow_mut().retain(|read| !read.words.contains(table)),
            Effect::Unknown => self.forget(),
        }
    }

    fn recall(&self, statement: &'static str, params: &[Param<'_>]) -> Option<Rows> {
        let is_the_same = |read: &&Read| {
            read.statement == address(statement) && read.params.iter().map(Value::to_param).eq(params.iter().copied())
        };
        self.reads.borrow().iter().find(is_the_same).map(|read| read.rows.clone())
    }

    fn keep(&self, read: Read) {
        let mut reads = self.reads.borrow_mut();
        if reads.len() == MOST_KEPT {
            reads.pop_front();
        }
        reads.push_back(read);
    }
}

fn owned(param: &Param<'_>) -> Value {
    match *param {
        Param::Null => Value::Null,
        Param::Int(number) => Value::Int(number),
        Param::Text(text) => Value::Text(text.into()),
        Param::Blob(bytes) => Value::Blob(bytes.into()),
    }
}

fn size(value: &Value) -> usize {
    let held = match value {
        Value::Null | Value::Int(_) => 0,
        Value::Text(text) => text.len(),
        Value::Blob(bytes) => bytes.len(),
    };
    held.saturating_add(size_of::<Value>())
}

impl<S: Sql> Sql for Remembering<S> {
    fn query(&self, statement: &'static str, params: &[Param<'_>]) -> Result<Rows, SqlError> {
        if let Some(rows) = self.recall(statement, params) {
            return Ok(rows);
        }
        let effect = Effect::of(statement);
        self.forget_what_it_changes(&effect);
        let rows = self.inner.query(statement, params)?;
        if let Effect::Reads(words) = effect {
            let params: Vec<Value> = params.iter().map(owned).collect();
            if rows.iter().flatten().chain(&params).map(size).sum::<usize>() <= LARGEST_KEPT {
                self.keep(Read { statement: address(statement), words, params, rows: rows.clone() });
            }
        }
        Ok(rows)
    }

    fn execute(&self, statement: &'static str, params: &[Param<'_>]) -> Result<(), SqlError> {
        self.forget_what_it_changes(&Effect::of(statement));
        self.inner.execute(statement, params)
    }

    fn atomically(&self, work: &mut dyn FnMut() -> bool) -> Result<(), SqlError> {
        let mut is_kept = false;
        let outcome = self.inner.atomically(&mut || {
            is_kept = work();
            is_kept
        });
        if !is_kept || outcome.is_err() {
            self.forget();
        }
        outcome
    }
}
