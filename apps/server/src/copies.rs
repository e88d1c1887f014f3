//! The commands `backup` and `restore`, of a party server or a realm alike.

use std::path::Path;

use anyhow::Result;

use crate::cli::CopyCommand;
use crate::output::tell_message;
use crate::store::{self, Database};

pub(crate) async fn run(folder: &Path, shared: Option<&mut Database>, command: &CopyCommand, json: bool) -> Result<()> {
    let message = match command {
        CopyCommand::Backup { file } => {
            store::back_up(folder, shared, file).await?;
            format!("The backup is {}. It holds the server's secret key, so keep it private.", file.display())
        }
        CopyCommand::Restore { file } => {
            let _lock = coop_disk::lock(folder)?;
            match store::restore(folder, file).await? {
                Some(kept) => format!("Restored. What was there is kept as {}.", kept.display()),
                None => "Restored.".into(),
            }
        }
    };
    tell_message(json, message);
    Ok(())
}
