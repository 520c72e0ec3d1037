//! Hidden files by which processes that write to one folder take turns.

use std::fs::{File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// An exclusive lock on a folder, held until it is dropped.
pub(super) struct FolderLock {
    path: PathBuf,
    _file: File,
}

fn open(path: &Path) -> Result<File> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    file.map_err(|cause| Error::writing(path, cause))
}

impl FolderLock {
    /// Waits for the lock, except on those network file systems that have no locks.
    pub fn take(folder: &Path) -> Result<Self> {
        let path = folder.join(".flowfield-lock");
        loop {
            let file = open(&path)?;
            // The last holder removed the file, and another may have been made since.
            let is_current = || {
                let own = file.try_clone().and_then(same_file::Handle::from_file);
                own.ok() == same_file::Handle::from_path(&path).ok()
            };
            if file.lock().is_err() || is_current() {
                return Ok(Self { path, _file: file });
            }
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.path);
    }
}

/// A claim on some names in a folder, which any number of processes can hold for the same purpose.
pub(super) struct SharedClaim {
    folder: PathBuf,
    path: PathBuf,
    file: File,
}

impl SharedClaim {
    /// It is `None` if others hold the names for another purpose.
    pub fn take(folder: &Path, names: &str, purpose: &str) -> Result<Option<Self>> {
        let _turn = FolderLock::take(folder)?;
        let path = folder.join(format!(".flowfield-{:08x}", crc32fast::hash(names.as_bytes())));
        let (mut file, own) = (open(&path)?, crc32fast::hash(purpose.as_bytes()).to_be_bytes());
        let mut held = own;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => file.read_exact(&mut held),
            _ => file.write_all(&own).map(|()| _ = file.unlock()),
        }
        .map_err(|cause| Error::writing(&path, cause))?;
        Ok((held == own).then(|| {
            _ = file.lock_shared();
            Self { folder: folder.into(), path, file }
        }))
    }
}

impl Drop for SharedClaim {
    fn drop(&mut self) {
        let _turn = FolderLock::take(&self.folder);
        _ = self.file.unlock();
        if !matches!(self.file.try_lock(), Err(TryLockError::WouldBlock)) {
            _ = std::fs::remove_file(&self.path);
        }
    }
}
