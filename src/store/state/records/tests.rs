//! Guards the stored JSON: a renamed field would otherwise reset silently.

use serde_json::Value;

use super::*;
use crate::mail::Envelope;
use crate::store::state::{LocalAgent, UnsentLetter};

/// Every value that format 1 stores as JSON, with no field at its default.
fn load_snapshot() -> Value {
    serde_json::from_str(include_str!("../../../../tests/data/stored-records.json")).unwrap()
}

/// A later version may add keys, but must keep each stored one with its value.
#[track_caller]
fn assert_contains(actual: &Value, expected: &Value, path: &str) {
    match (actual, expected) {
        (Value::Object(_), Value::Object(fields)) => {
            for (key, value) in fields {
                assert_contains(&actual[key], value, &format!("{path}.{key}"));
            }
        }
        (Value::Array(actual), Value::Array(expected)) if actual.len() == expected.len() => {
            for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
                assert_contains(actual, expected, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(actual, expected, "{path}"),
    }
}

#[track_caller]
fn assert_round_trip<T: Serialize + DeserializeOwned>(stored: &Value, path: &str) {
    let value = T::deserialize(stored).unwrap_or_else(|error| panic!("{path}: {error}"));
    assert_contains(&serde_json::to_value(value).unwrap(), stored, path);
}

#[test]
fn every_record_of_format_1_round_trips() {
    let mut snapshot = load_snapshot();
    let records = snapshot["records"].as_object_mut().unwrap();
    macro_rules! check_records {
        ($($record:ty),*) => {$(
            let key = <$record>::KEY;
            assert!(RECORD_TYPES.iter().any(|record| record.key == key), "{key}");
            assert_round_trip::<$record>(&records.remove(key).expect(key), key);
        )*};
    }
    check_records!(
        Caps,
        DailyUsage,
        DefaultBranchState,
        ErasedLetters,
        EvictedSessions,
        FileIdentity,
        Incidents,
        InFlightEdits,
        LastDeliveryTimes,
        LastViewed,
        MemoryDirectories,
        NotificationState,
        PeerPresence,
        Pins,
        PublishedPresence,
        RecentWakes,
        RemoteHealth,
        RestartStates,
        Roster,
        SyncState,
        TickState,
        Vec<Notification>,
        VisibilityCheck,
        WorkerAttempts
    );
    assert_eq!(Vec::from_iter(records.keys()), [""; 0]);
}

#[test]
fn every_json_column_of_format_1_round_trips() {
    let snapshot = load_snapshot();
    assert_round_trip::<Vec<LocalAgent>>(&snapshot["seats"], "seats");
    assert_round_trip::<UnsentLetter>(&snapshot["unsent"], "unsent");
    assert_round_trip::<Envelope>(&snapshot["envelope"], "envelope");
}
