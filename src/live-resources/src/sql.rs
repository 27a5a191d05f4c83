//! The one storage interface: synchronous SQLite, with users' values only ever as bound parameters.

/// A column's value.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Value {
    Null,
    Int(i64),
    Text(String),
    Blob(Vec<u8>),
}

/// A bound parameter. Integers must stay within ±2⁵³, which is all that a JavaScript driver can carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Param<'a> {
    Null,
    Int(i64),
    Text(&'a str),
    Blob(&'a [u8]),
}

/// Storage failed or held something unexpected. The transaction is rolled back, and trying again may work.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("storage: {0}")]
pub struct SqlError(pub String);

const UNREADABLE: &str = "a column has an unexpected value";

impl SqlError {
    /// Whether a row held something unexpected, so that trying again will not help.
    pub fn is_unreadable_row(&self) -> bool {
        self.0.starts_with(UNREADABLE)
    }
}

/// A SQLite connection. Statements are `'static`, so none can be built from a user's text.
pub trait Sql {
    /// Runs one statement and returns its rows.
    fn query(&self, statement: &'static str, params: &[Param<'_>]) -> Result<Vec<Vec<Value>>, SqlError>;

    /// Runs one statement that returns no rows.
    fn execute(&self, statement: &'static str, params: &[Param<'_>]) -> Result<(), SqlError> {
        self.query(statement, params).map(drop)
    }

    /// Runs `work` once, and keeps what it wrote only if it returns true. Calls may nest.
    fn atomically(&self, work: &mut dyn FnMut() -> bool) -> Result<(), SqlError>;
}

impl dyn Sql + '_ {
    /// Every row, as a tuple.
    pub fn all<R: FromRow>(&self, statement: &'static str, params: &[Param<'_>]) -> Result<Vec<R>, SqlError> {
        let mismatch = || SqlError(format!("{UNREADABLE} in: {statement}"));
        self.query(statement, params)?.into_iter().map(|row| R::from_row(row).ok_or_else(mismatch)).collect()
    }

    /// Every row as a tuple, or as `None` if it holds something else. One damaged row then spoils no other.
    pub fn each<R: FromRow>(&self, statement: &'static str, params: &[Param<'_>]) -> Result<Vec<Option<R>>, SqlError> {
        Ok(self.query(statement, params)?.into_iter().map(R::from_row).collect())
    }

    /// The first row, as a tuple.
    pub fn first<R: FromRow>(&self, statement: &'static str, params: &[Param<'_>]) -> Result<Option<R>, SqlError> {
        Ok(self.all(statement, params)?.into_iter().next())
    }

    /// The only column of the first row; `None` without a row or for NULL.
    pub fn value<V: FromValue>(&self, statement: &'static str, params: &[Param<'_>]) -> Result<Option<V>, SqlError> {
        Ok(self.first::<(Option<V>,)>(statement, params)?.and_then(|(value,)| value))
    }

    /// Runs `work` in a transaction that is rolled back if it fails.
    pub fn transaction<T, E: From<SqlError>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.run(work, Result::is_ok)
    }

    /// Runs `work` in a transaction that is always rolled back, to see what it would do.
    pub fn rehearse<T, E: From<SqlError>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.run(work, |_| false)
    }

    fn run<T, E: From<SqlError>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
        keep: fn(&Result<T, E>) -> bool,
    ) -> Result<T, E> {
        let (mut work, mut outcome) = (Some(work), None);
        self.atomically(&mut || {
            outcome = work.take().map(|work| work());
            outcome.as_ref().is_some_and(keep)
        })?;
        outcome.unwrap_or_else(|| Err(SqlError("the driver did not run the transaction".into()).into()))
    }
}

/// Binds each argument through [`ToParam`].
#[macro_export]
macro_rules! params {
    ($($value:expr),* $(,)?) => { &[$($crate::ToParam::to_param(&$value)),*] };
}

/// What can be bound to a statement.
pub trait ToParam {
    /// The value as a parameter.
    fn to_param(&self) -> Param<'_>;
}

/// What a column can be read as.
pub trait FromValue: Sized {
    /// `None` if the column holds something else.
    fn from_value(value: Value) -> Option<Self>;
}

/// What a row can be read as.
pub trait FromRow: Sized {
    /// `None` if a column is missing or holds something else.
    fn from_row(row: Vec<Value>) -> Option<Self>;
}

macro_rules! column {
    ($type:ty, $variant:ident, |$this:ident| $to:expr, |$value:ident| $from:expr) => {
        impl ToParam for $type {
            fn to_param(&self) -> Param<'_> {
                let $this = self;
                Param::$variant($to)
            }
        }

        impl FromValue for $type {
            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant($value) = value { $from } else { None }
            }
        }
    };
}

column!(i64, Int, |this| *this, |value| Some(value));
column!(u32, Int, |this| i64::from(*this), |value| value.try_into().ok());
column!(bool, Int, |this| i64::from(*this), |value| Some(value != 0));
column!(String, Text, |this| this, |value| Some(value));
column!(Vec<u8>, Blob, |this| this, |value| Some(value));

impl ToParam for str {
    fn to_param(&self) -> Param<'_> {
        Param::Text(self)
    }
}

impl ToParam for [u8] {
    fn to_param(&self) -> Param<'_> {
        Param::Blob(self)
    }
}

impl<T: ToParam + ?Sized> ToParam for &T {
    fn to_param(&self) -> Param<'_> {
        (**self).to_param()
    }
}

impl<T: ToParam> ToParam for Option<T> {
    fn to_param(&self) -> Param<'_> {
        self.as_ref().map_or(Param::Null, T::to_param)
    }
}

impl ToParam for Value {
    fn to_param(&self) -> Param<'_> {
        match self {
            Self::Null => Param::Null,
            Self::Int(number) => Param::Int(*number),
            Self::Text(text) => Param::Text(text),
            Self::Blob(bytes) => Param::Blob(bytes),
        }
    }
}

impl FromValue for Value {
    fn from_value(value: Value) -> Option<Self> {
        Some(value)
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Value) -> Option<Self> {
        if value == Value::Null { Some(None) } else { T::from_value(value).map(Some) }
    }
}

macro_rules! rows {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: FromValue, $($rest: FromValue),*> FromRow for ($first, $($rest),*) {
            fn from_row(row: Vec<Value>) -> Option<Self> {
                let mut columns = row.into_iter();
                Some(($first::from_value(columns.next()?)?, $($rest::from_value(columns.next()?)?),*))
            }
        }

        rows!($($rest)*);
    };
}

rows!(A B C D E F G H I J K L);
