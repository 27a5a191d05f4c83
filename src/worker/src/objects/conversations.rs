//! What patients' objects hold in memory so that a question is answered quickly, and when they let go of it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use care::patient::Patient;

use super::Driver;
use crate::platform::{log_failure, pause};

/// Long enough for an answer to have left. The object is billed for this time, so it is no longer.
const SAVE_COUNTS_AFTER_MS: f64 = 100.0;
/// An object that has gone to sleep keeps its Wasm memory until JavaScript happens to collect it. So only this many
/// keep their plans open.
const OPEN_PLANS: usize = 64;

thread_local! {
    /// The objects that were called last, the latest at the back.
    static RECENT: RefCell<VecDeque<Weak<Driver<Patient>>>> = RefCell::default();
}

/// This object is being called. The one that was called longest ago may have to forget its plan.
pub fn note(driver: &Rc<Driver<Patient>>) {
    let pushed_out = RECENT.with_borrow_mut(|recent| {
        recent.retain(|each| each.as_ptr() != Rc::as_ptr(driver));
        recent.push_back(Rc::downgrade(driver));
        (recent.len() > OPEN_PLANS).then(|| recent.pop_front()?.upgrade())?
    });
    if let Some(oldest) = pushed_out {
        oldest.sql.forget();
        oldest.awake.borrow().iter().for_each(Patient::forget_the_plan);
    }
}

pub fn save_counts_soon(driver: &Rc<Driver<Patient>>) {
    let later = Rc::clone(driver);
    driver.state.wait_until(async move {
        pause(SAVE_COUNTS_AFTER_MS).await;
        let save = |patient: &Patient| patient.save_counts(later.host()?);
        if let Some(Err(failure)) = later.awake.borrow().as_ref().map(save) {
            log_failure("patient.counts", &failure);
        }
    });
}
