//! How Postbox's own types are stored in a column.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Row, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::mail::{ContentHash, Id, Name, Provenance};

/// A column that holds JSON.
pub(crate) struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        let json = serde_json::to_string(&self.0);
        json.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?
            .into_sql(slot)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_slice(value.as_bytes()?)
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

pub(crate) fn get_json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    row.get(column).map(|Json(value)| value)
}

macro_rules! text_column {
    ($($type:ty),*) => {$(
        impl ToSql for $type {
            fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
                self.as_str().to_sql(slot)
            }
        }

        impl FromSql for $type {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                value.as_str()?.parse().map_err(FromSqlError::other)
            }
        }
    )*};
}
text_column!(Id, Name, ContentHash);

/// Stores a fieldless enum as the given words.
macro_rules! word_column {
    ($type:ty { $($variant:ident = $word:literal),* $(,)? }) => {
        impl rusqlite::ToSql for $type {
            fn to_sql(&self, slot: rusqlite::types::Assign) -> rusqlite::Result<()> {
                rusqlite::ToSql::to_sql(match self { $(Self::$variant => $word),* }, slot)
            }
        }

        impl rusqlite::types::FromSql for $type {
            fn column_result(
                value: rusqlite::types::ValueRef<'_>,
            ) -> rusqlite::types::FromSqlResult<Self> {
                match value.as_str()? {
                    $($word => Ok(Self::$variant),)*
                    _ => Err(rusqlite::types::FromSqlError::InvalidType),
                }
            }
        }
    };
}
pub(in crate::store) use word_column;

word_column!(Provenance {
    Verified = "verified",
    Unverified = "unverified",
    Changed = "changed",
});
