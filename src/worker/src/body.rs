//! A request's body is bounded in size and in time, and so is the memory of all the bodies that are arriving at once.
//!
//! A small body is always read at once. A larger one first takes a [`Place`], and until it has one its bytes stay in
//! the network. So uploads that stall can hold up other uploads, but never a question or a call for help.

use std::cell::{Cell, RefCell};
use std::hint::black_box;
use std::pin::pin;
use std::time::Duration;

use care::refusal::{Code, Refusal, Result};
use care::time::{SECOND, Time};
use futures_util::future::{Either, select};
use js_sys::{Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use worker::Delay;
use worker::web_sys::{ReadableStream, ReadableStreamDefaultReader, Request};

use crate::platform::{now, pause, settle, thrown};

const DEADLINE_SECONDS: u32 = 30;
const DISCARD_FOR: Duration = Duration::from_secs(1);
const SMALL: usize = 32 * 1024;
/// For the routes of each limit, so that anyone's 256 KiB never keeps a signed write waiting.
const PLACES: usize = 8;
/// The routes with the largest limit get fewer places, so that theirs hold no more than this.
const BYTES_IN_PLACES: usize = 16 * 1024 * 1024;
const GAP: usize = 64 * 1024;
/// Only a file is this large. Smaller bodies come several at once, and a gap would split the place that one has left.
const GAP_BELOW_BODIES_OVER: usize = 2 * 1024 * 1024;
const LOOK_AGAIN_MS: f64 = 50.0;

/// Reads at most `limit` bytes. A longer body is refused as soon as that is known.
pub async fn read(request: &Request, declared: Option<u64>, limit: usize) -> Result<Vec<u8>> {
    if declared.is_some_and(|length| length > limit as u64) {
        return Err(too_large(limit));
    }
    let deadline = Delay::from(Duration::from_secs(DEADLINE_SECONDS.into()));
    match select(pin!(gather(request, declared, limit)), pin!(deadline)).await {
        Either::Left((body, _)) => body,
        Either::Right(_) => {
            let message = format!("The body did not arrive within {DEADLINE_SECONDS} s. Send it again.");
            Err(Refusal::new(Code::TimedOut, message))
        }
    }
}

async fn gather(request: &Request, declared: Option<u64>, limit: usize) -> Result<Vec<u8>> {
    if declared.is_some_and(|length| length <= SMALL as u64) {
        return Ok(Uint8Array::new(&settle(request.array_buffer()).await.map_err(cut_short)?).to_vec());
    }
    let Some(chunks) = request.body().map(|stream| Chunks::of(&stream)) else { return Ok(Vec::new()) };
    let mut body = Vec::new();
    if declared.is_none() && chunks.read_up_to(SMALL, &mut body).await.map_err(cut_short)?.is_whole() {
        return Ok(body);
    }
    let _place = Place::take(limit).await;
    make_room(&mut body, declared.map_or(limit, |length| length as usize));
    if chunks.read_up_to(limit, &mut body).await.map_err(cut_short)?.is_whole() {
        return Ok(body);
    }
    chunks.reader.release_lock();
    Err(too_large(limit))
}

/// All at once, since growing by doubling could take twice as much.
///
/// It leaves a gap below a file, for the small things that outlive the request. Placed above it, they would keep its
/// memory from being used for the next file, and Wasm memory never shrinks.
fn make_room(body: &mut Vec<u8>, length: usize) {
    let gap = (length > GAP_BELOW_BODIES_OVER).then(|| black_box(Vec::<u8>::with_capacity(GAP)));
    body.reserve_exact(length.saturating_sub(body.len()));
    drop(gap);
}

/// Throws away, for a moment, a body that nobody wanted. The runtime closes a connection whose body is left unread, and
/// a client that is still sending would then see a reset in place of its answer.
pub async fn discard(request: &Request) {
    let Some(stream) = request.body().filter(|stream| !stream.locked()) else { return };
    let chunks = Chunks::of(&stream);
    let drain = async { while let Ok(Some(_)) = chunks.next().await {} };
    select(pin!(drain), pin!(Delay::from(DISCARD_FOR))).await;
}

fn too_large(limit: usize) -> Refusal {
    Refusal::new(Code::TooLarge, format!("The limit for this body is {} KiB ({limit} bytes).", limit / 1024))
}

fn cut_short(_: Refusal) -> Refusal {
    Refusal::new(Code::Invalid, "The body was cut short. Send it again.")
}

/// A stream of bytes that is being read.
pub struct Chunks {
    reader: ReadableStreamDefaultReader,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// The chunk that passed the limit is the last that was read.
    PastTheLimit,
}

impl Extent {
    pub fn is_whole(self) -> bool {
        self == Self::Whole
    }
}

impl Chunks {
    pub fn of(stream: &ReadableStream) -> Self {
        Self { reader: stream.get_reader().unchecked_into() }
    }

    async fn next(&self) -> Result<Option<Uint8Array>> {
        let step: JsValue = settle(Ok(self.reader.read())).await?;
        Ok(Reflect::get(&step, &"value".into()).map_err(thrown)?.dyn_into().ok())
    }

    /// Adds to `bytes` until the stream ends, or they are more than `limit`.
    pub async fn read_up_to(&self, limit: usize, bytes: &mut Vec<u8>) -> Result<Extent> {
        while bytes.len() <= limit {
            let Some(chunk) = self.next().await? else { return Ok(Extent::Whole) };
            bytes.extend(chunk.to_vec());
        }
        Ok(Extent::PastTheLimit)
    }

    pub async fn cancel(self) {
        // It fails only if the stream has failed already.
        let _ = settle::<JsValue>(Ok(self.reader.cancel())).await;
    }
}

/// The right to hold one large body while it arrives.
struct Place {
    id: u64,
}

struct Taken {
    id: u64,
    limit: usize,
    /// The runtime can end a request without running `Drop`, so a place also lapses.
    until: Time,
}

thread_local! {
    static TAKEN: RefCell<Vec<Taken>> = const { RefCell::new(Vec::new()) };
    static LAST_ID: Cell<u64> = const { Cell::new(0) };
}

impl Place {
    /// One request cannot wake another, so a request that waits looks again.
    async fn take(limit: usize) -> Self {
        loop {
            match Self::try_take(limit, now()) {
                Some(place) => return place,
                None => pause(LOOK_AGAIN_MS).await,
            }
        }
    }

    fn try_take(limit: usize, now: Time) -> Option<Self> {
        TAKEN.with_borrow_mut(|taken| {
            taken.retain(|place| now < place.until);
            let places = BYTES_IN_PLACES.checked_div(limit).map_or(PLACES, |fit| fit.min(PLACES));
            if taken.iter().filter(|place| place.limit == limit).count() >= places {
                return None;
            }
            let id = LAST_ID.get().wrapping_add(1);
            LAST_ID.set(id);
            taken.push(Taken { id, limit, until: now.plus_seconds(DEADLINE_SECONDS).plus(SECOND) });
            Some(Self { id })
        })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        TAKEN.with_borrow_mut(|taken| taken.retain(|place| place.id != self.id));
    }
}
