//! What can go wrong as the guard handles saves.

use std::io;

use kh2_files::DiskError;

/// Why the guard is not on.
#[derive(Debug, thiserror::Error)]
pub enum ArmError {
    #[error("Your save could not be backed up, so no party was started. {0}")]
    Store(DiskError),
    #[error("Your save could not be backed up ({0}), so no party was started. Check that the disk has room.")]
    Backup(io::Error),
    #[error("Your save could not be backed up.")]
    Panicked,
}

/// What is wrong with a file that should hold the game's slots.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ContainerError {
    #[error("the file cannot be read ({0})")]
    Unreadable(io::Error),
    #[error("the file is cut off at {found} of its {expected} bytes")]
    CutOff { found: usize, expected: usize },
    #[error("the file is no save container")]
    Foreign,
    #[error("slot {0} of the file is damaged")]
    DamagedSlot(u8),
}

/// Why a save was not added to the co-op copy.
#[derive(Debug, thiserror::Error)]
pub(crate) enum AddError {
    #[error(transparent)]
    Read(#[from] ContainerError),
    #[error("every slot is taken")]
    Full,
    #[error(transparent)]
    Write(#[from] io::Error),
}
