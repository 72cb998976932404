//! One upload or download, through a scratch repo that is deleted afterwards.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::config::RemoteConfig;
use crate::engine::{Engine, policy};
use crate::error::{SyncError, VisibilityStage};
use crate::indexer::with_index;
use crate::mail::layout::AttachmentRefs;
use crate::mail::{Attachment, Header, Roster};
use crate::platform::files;
use crate::store::state::records::{Transfer, TransferFailure, TransferKind, VisibilityCheck};
use crate::store::{Oid, OutgoingFile, Remote, Repo};
use crate::sync::attachments::check_file;
use crate::{Error, Result};

const SCRATCH_REPO: &str = "transfer.git";

impl From<Error> for TransferFailure {
    fn from(error: Error) -> Self {
        Self::Failed {
            reason: error.to_string(),
        }
    }
}

/// Removes what a killed transfer has left. Call it with the transfer lock held.
pub(super) fn remove_scratch_repo(engine: &Engine) -> Result<()> {
    files::remove_if_present(&engine.path(SCRATCH_REPO))
}

/// The remote's attachments, as of one listing. It does not use the shared ssh connection, on which
/// mail would queue behind a file.
pub(super) struct TransferSession<'a> {
    engine: &'a Engine,
    config: RemoteConfig,
    roster: Roster,
    refs: AttachmentRefs,
    listing: BTreeMap<String, Oid>,
    scratch_path: PathBuf,
}

impl<'a> TransferSession<'a> {
    /// Call it with the transfer lock held.
    pub(super) fn begin(engine: &'a Engine) -> Result<Self> {
        let (config, roster) = (engine.load_enrolment()?.remote, engine.load_roster()?);
        let refs = AttachmentRefs::new(&roster.fleet.id);
        let listing = Remote::new(&config, &engine.path(Engine::MAIL_REPO))
            .list_attachment_refs(&refs.prefix)?;
        Ok(Self {
            engine,
            config,
            roster,
            refs,
            listing,
            scratch_path: engine.path(SCRATCH_REPO),
        })
    }

    /// The header of the letter of `transfer`, and the name of its file's ref. `None` if that
    /// letter has been purged.
    fn resolve_transfer(&self, transfer: &Transfer) -> Result<Option<(Header, String)>> {
        let letter = with_index(self.engine, |index| index.find_by_key(&transfer.letter))?;
        Ok(letter.map(|letter| {
            let ref_name = if letter.header.sealed {
                self.refs
                    .format_sealed(&transfer.letter.letter, transfer.number)
            } else {
                self.refs.format_plain(&transfer.file.sha256)
            };
            (letter.header, ref_name)
        }))
    }

    /// Whether `transfer` restores a file that the remote has.
    pub(super) fn is_redundant(&self, transfer: &Transfer) -> bool {
        transfer.kind == TransferKind::Restore
            && (self.resolve_transfer(transfer).ok().flatten())
                .is_some_and(|(_, ref_name)| self.listing.contains_key(&ref_name))
    }

    pub(super) fn execute_transfer(&self, transfer: &Transfer) -> Result<(), TransferFailure> {
        let Some((header, ref_name)) = self.resolve_transfer(transfer)? else {
            return Ok(());
        };
        let outcome = match transfer.kind {
            TransferKind::Download => self.download_file(transfer, &header, &ref_name),
            TransferKind::Upload | TransferKind::Restore => {
                self.upload_file(&transfer.file, &header, &ref_name)
            }
        };
        remove_scratch_repo(self.engine)?;
        outcome
    }

    fn upload_file(
        &self,
        file: &Attachment,
        header: &Header,
        ref_name: &str,
    ) -> Result<(), TransferFailure> {
        self.require_push_allowed()?;
        let gate = self.engine.build_gate(&self.roster)?;
        let content = match check_file(self.engine, &gate, header, file) {
            // An earlier upload has succeeded, so there is nothing to report.
            Err(_) if self.listing.contains_key(ref_name) => return Ok(()),
            checked => checked?,
        };
        let file = OutgoingFile::from_attachment(&content, header, &self.roster)?;
        let commit = Repo::open_or_create(&self.scratch_path)?.create_attachment_commit(&file)?;
        let Some(commit) = commit.filter(|commit| self.listing.get(ref_name) != Some(&commit.id()))
        else {
            return Ok(());
        };
        let remote = Remote::new(&self.config, &self.scratch_path);
        remote.break_stale_locks(&[ref_name.to_owned()]);
        Ok(remote
            .push_attachment(ref_name, commit)
            .map_err(Error::from)?)
    }

    /// The conditions under which the letter was pushed must still hold.
    fn require_push_allowed(&self) -> Result<()> {
        let visibility: VisibilityCheck = self.engine.state()?.get()?;
        if visibility.is_public && !visibility.is_allowed {
            let (url, stage) = (self.config.redacted_url(), VisibilityStage::InUse);
            return Err(SyncError::PublicRemote { url, stage }.into());
        }
        policy::require_private_terms(self.engine)
    }

    fn download_file(
        &self,
        transfer: &Transfer,
        header: &Header,
        ref_name: &str,
    ) -> Result<(), TransferFailure> {
        let (store, file) = (self.engine.open_attachment_store(), &transfer.file);
        if let Some(existing) = store.find_content(file) {
            return Ok(store.link(file, &existing.path)?);
        }
        let commit = self
            .listing
            .get(ref_name)
            .ok_or(TransferFailure::NotUploaded)?;
        let mismatch = TransferFailure::Mismatch {
            commit: commit.to_string(),
        };
        if transfer.failure.as_ref() == Some(&mismatch) {
            return Err(mismatch);
        }
        let repo = Repo::open_or_create(&self.scratch_path)?;
        let remote = Remote::new(&self.config, &self.scratch_path);
        remote.fetch_attachment(ref_name).map_err(Error::from)?;
        let bytes = match repo.read_attachment(ref_name) {
            Some(ciphertext) if header.sealed => {
                self.engine.load_seal_key()?.decrypt_file(&ciphertext)
            }
            bytes => bytes,
        };
        let bytes = bytes.filter(|bytes| file.matches(bytes)).ok_or(mismatch)?;
        Ok(store.insert(file, &bytes)?)
    }
}
