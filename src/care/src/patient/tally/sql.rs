//! The table `tallies`: a count for each day and measure. It holds no words, and names no topic.

use live_resources::{Migration, Sql, params};

use crate::json;
use crate::refusal::Result;
use crate::report::{Days, Period};

pub const MIGRATIONS: &[Migration] =
    &[&["CREATE TABLE tallies (day TEXT NOT NULL, measure TEXT NOT NULL, count INTEGER NOT NULL,
     PRIMARY KEY (day, measure)) STRICT, WITHOUT ROWID"]];

pub fn add(sql: &dyn Sql, days: &Days) -> Result<()> {
    for (day, measure, count) in days.entries() {
        sql.execute(
            "INSERT INTO tallies VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET count = min(count, 1 << 52) + ?3",
            params![day.to_string(), json::name(&measure), i64::try_from(count).unwrap_or_default()],
        )?;
    }
    Ok(())
}

/// A row that this release cannot read is passed over.
pub fn during(sql: &dyn Sql, period: Period) -> Result<Days> {
    let rows = sql.each::<(String, String, i64)>(
        "SELECT day, measure, count FROM tallies WHERE day BETWEEN ?1 AND ?2",
        params![period.from.to_string(), period.to.to_string()],
    )?;
    let mut days = Days::default();
    for (day, measure, count) in rows.into_iter().flatten() {
        if let (Ok(day), Ok(measure), Ok(count)) = (day.try_into(), json::from_value(measure.into()), count.try_into())
        {
            days.add(day, measure, count);
        }
    }
    Ok(days)
}
