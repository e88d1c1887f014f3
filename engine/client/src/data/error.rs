//! The one error of the API.

use std::fmt;

use coop_disk::DiskError;

/// Why the data folder cannot be used. Its message names the cause and the remedy, which may be an option or a
/// command of `kh2coop`. Another program can offer its own, by [`Self::has_backup`].
#[derive(Debug)]
pub struct DataError(DiskError);

impl DataError {
    /// Whether [`DataDir::restore`](crate::DataDir::restore) would mend it.
    pub fn has_backup(&self) -> bool {
        self.0.has_backup()
    }
}

#[doc(hidden)]
impl From<DiskError> for DataError {
    fn from(cause: DiskError) -> Self {
        Self(cause)
    }
}

impl fmt::Display for DataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for DataError {}
