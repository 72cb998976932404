//! Writes many new objects as one pack, in the format of `gitformat-pack`.
//!
//! git2 can only write each as a loose file, or search for deltas between all of them. Here the
//! caller knows each delta's base, and `git index-pack` checks the result.

use std::collections::HashSet;
use std::path::Path;

use git2::{ObjectType, Oid};
use sha1::{Digest, Sha1};

use crate::Result;
use crate::store::git;

/// Git's own default.
const MAX_DELTA_DEPTH: usize = 50;
/// A smaller object is no larger than a delta with its base's id.
const MIN_DELTA_TARGET_BYTES: usize = 64;
const MAX_COPY_BYTES: usize = 0xffff;
const MAX_INSERT_BYTES: usize = 0x7f;

#[derive(Clone, Copy)]
enum EntryType {
    Commit = 1,
    Tree = 2,
    RefDelta = 7,
}

/// The last tree that was written for one directory.
pub(super) struct DeltaBase {
    id: Oid,
    bytes: Vec<u8>,
    depth: usize,
    /// A base must be in the same pack as its delta.
    pack_number: usize,
}

#[derive(Default)]
pub(super) struct PackWriter {
    entries: Vec<u8>,
    entry_count: u32,
    pack_number: usize,
    /// Of all packs so far.
    written: HashSet<Oid>,
}

impl PackWriter {
    /// Writes nothing if the commit turns out to be `original`.
    pub(super) fn add_commit(&mut self, bytes: &[u8], original: Oid) -> Result<Oid> {
        let id = hash_object(ObjectType::Commit, bytes)?;
        if id != original && self.written.insert(id) {
            self.append_entry(EntryType::Commit, &[], bytes);
        }
        Ok(id)
    }

    /// Stores the tree as a delta on `base` where possible, and makes it the next base.
    pub(super) fn add_tree(&mut self, bytes: Vec<u8>, base: &mut Option<DeltaBase>) -> Result<Oid> {
        let id = hash_object(ObjectType::Tree, &bytes)?;
        if !self.written.insert(id) {
            return Ok(id);
        }
        let usable_base = base.take().filter(|base| {
            base.pack_number == self.pack_number
                && base.depth < MAX_DELTA_DEPTH
                && bytes.len() >= MIN_DELTA_TARGET_BYTES
        });
        match &usable_base {
            Some(base) => {
                let delta = encode_delta(&base.bytes, &bytes);
                self.append_entry(EntryType::RefDelta, base.id.as_bytes(), &delta);
            }
            None => self.append_entry(EntryType::Tree, &[], &bytes),
        }
        *base = Some(DeltaBase {
            id,
            bytes,
            depth: usable_base.map_or(0, |base| base.depth + 1),
            pack_number: self.pack_number,
        });
        Ok(id)
    }

    fn append_entry(&mut self, entry_type: EntryType, base_id: &[u8], data: &[u8]) {
        let (low_bits, high_bits) = (data.len() as u8 & 0x0f, data.len() >> 4);
        let continuation_bit = u8::from(high_bits > 0) << 7;
        self.entries
            .push(continuation_bit | (entry_type as u8) << 4 | low_bits);
        if high_bits > 0 {
            append_varint(&mut self.entries, high_bits);
        }
        self.entries.extend_from_slice(base_id);
        append_zlib_stream(&mut self.entries, data);
        self.entry_count += 1;
    }

    /// Stores the objects added since the last call in the bare repo at `repo`.
    pub(super) fn flush(&mut self, repo: &Path) -> Result<()> {
        let entry_count = std::mem::take(&mut self.entry_count);
        if entry_count == 0 {
            return Ok(());
        }
        self.pack_number += 1;
        let entries = std::mem::take(&mut self.entries);
        let mut pack = [b"PACK\0\0\0\x02", &entry_count.to_be_bytes()[..], &entries].concat();
        let checksum = Sha1::digest(&pack);
        pack.extend_from_slice(&checksum);
        let name = Oid::from_bytes(&checksum)?;
        let path = std::path::absolute(repo.join(format!("objects/pack/pack-{name}.pack")))?;
        std::fs::write(&path, pack)?;
        let mut git = git::build_bare_command(repo);
        git::run(git.arg("index-pack").arg(path), git::LOCAL_TIMEOUT).map(drop)
    }
}

fn hash_object(kind: ObjectType, bytes: &[u8]) -> Result<Oid> {
    let hasher = Sha1::new_with_prefix(format!("{} {}\0", kind.str(), bytes.len()));
    Ok(Oid::from_bytes(&hasher.chain_update(bytes).finalize())?)
}

fn append_varint(output: &mut Vec<u8>, mut value: usize) {
    while value >= 0x80 {
        output.push(value as u8 | 0x80);
        value >>= 7;
    }
    output.push(value as u8);
}

/// Stored blocks: the data is short and mostly hashes, so a compressor's set-up would gain nothing.
fn append_zlib_stream(output: &mut Vec<u8>, data: &[u8]) {
    output.extend([0x78, 0x01]);
    let mut rest = data;
    loop {
        let length = u16::try_from(rest.len()).unwrap_or(u16::MAX);
        let block;
        (block, rest) = rest.split_at(length.into());
        output.push(rest.is_empty().into());
        output.extend([length, !length].map(u16::to_le_bytes).as_flattened());
        output.extend_from_slice(block);
        if rest.is_empty() {
            return output.extend(adler2::adler32_slice(data).to_be_bytes());
        }
    }
}

/// Copies the common prefix and suffix. Successive versions of a directory differ in one entry.
fn encode_delta(base: &[u8], target: &[u8]) -> Vec<u8> {
    let is_equal = |(a, b): &(&u8, &u8)| a == b;
    let prefix_length = base.iter().zip(target).take_while(is_equal).count();
    let [base_rest, target_rest] = [base, target].map(|bytes| bytes[prefix_length..].iter().rev());
    let suffix_length = base_rest.zip(target_rest).take_while(is_equal).count();

    let mut delta = Vec::new();
    append_varint(&mut delta, base.len());
    append_varint(&mut delta, target.len());
    append_copy(&mut delta, 0..prefix_length);
    for literal in target[prefix_length..target.len() - suffix_length].chunks(MAX_INSERT_BYTES) {
        delta.push(literal.len() as u8);
        delta.extend_from_slice(literal);
    }
    append_copy(&mut delta, base.len() - suffix_length..base.len());
    delta
}

fn append_copy(delta: &mut Vec<u8>, base_range: std::ops::Range<usize>) {
    /// Followed by four bytes of offset and two of length.
    const COPY_OPCODE: u8 = 0b1011_1111;
    for offset in base_range.clone().step_by(MAX_COPY_BYTES) {
        delta.push(COPY_OPCODE);
        delta.extend((offset as u32).to_le_bytes());
        delta.extend(((base_range.end - offset).min(MAX_COPY_BYTES) as u16).to_le_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn git_reads_back_every_object_of_every_pack() {
        let scratch = tempfile::tempdir().unwrap();
        git::create_bare(scratch.path(), "main").unwrap();
        let (mut writer, mut base) = (PackWriter::default(), None);
        let (mut random, mut expected) = (fastrand::Rng::with_seed(1), Vec::new());
        for initial_length in [0, 15, 16, 2_047, 2_048, 65_535, 65_536, 200_000] {
            let mut bytes = Vec::from_iter((0..initial_length).map(|_| random.u8(..)));
            for _ in 0..2 * MAX_DELTA_DEPTH {
                let id = writer.add_tree(bytes.clone(), &mut base).unwrap();
                expected.push((id, bytes.clone()));
                let start = random.usize(..=bytes.len());
                let end = bytes.len().min(start + random.usize(..100));
                let inserted = vec![random.u8(..2); random.usize(..300)];
                bytes.splice(start..end, inserted);
            }
            writer.flush(scratch.path()).unwrap();
        }
        let repo = git2::Repository::open_bare(scratch.path()).unwrap();
        let odb = repo.odb().unwrap();
        for (id, bytes) in expected {
            assert!(odb.read(id).unwrap().data() == bytes, "{id}");
        }
    }
}
