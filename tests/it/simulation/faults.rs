//! Faults injected into a machine's files, or the remote, between two commands.

use postbox::internals::engine::Engine;
use postbox::internals::platform::files;
use postbox::internals::query;
use postbox::internals::store::Index;

use super::oracle::Oracle;
use super::world::World;

#[derive(Debug, Clone, Copy)]
pub enum Fault {
    IndexDeleted,
    RepoDeleted,
    BackedUp,
    /// From the last backup. The first is taken before the first step.
    Restored,
    BranchDeleted,
}

impl Fault {
    /// No run has both a restore and a deleted branch: together they can lose every copy.
    pub const SETS: [&[Self]; 2] = [
        &[
            Self::IndexDeleted,
            Self::RepoDeleted,
            Self::BackedUp,
            Self::Restored,
        ],
        &[Self::IndexDeleted, Self::RepoDeleted, Self::BranchDeleted],
    ];

    pub fn inject(self, world: &mut World, machine: usize, oracle: &mut Oracle) {
        let engine = world.open_engine(machine);
        match self {
            Self::IndexDeleted => Index::remove(&engine.path(Engine::INDEX)).unwrap(),
            // One machine always keeps its copy, or a deleted branch could not be put back.
            Self::RepoDeleted if machine == 0 => {}
            Self::RepoDeleted => {
                oracle.may_find_damage = true;
                files::remove_if_present(&engine.path(Engine::MAIL_REPO)).unwrap();
            }
            Self::BackedUp => world.back_up(machine),
            Self::Restored => {
                // The stated limit: what had not left the machine goes with its `state.db`.
                oracle
                    .possibly_lost
                    .extend(engine.state().unwrap().list_queued_letters().unwrap());
                oracle.may_lose_files |=
                    query::get_status(&engine).map_or(true, |status| status.transfers.files > 0);
                oracle.recalled_in_time.clear();
                drop(engine);
                world.restore(machine);
            }
            Self::BranchDeleted => {
                oracle.was_branch_deleted = true;
                files::remove_if_present(&world.branch_file()).unwrap();
            }
        }
    }
}
