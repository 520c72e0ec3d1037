//! Building for a browser: the toolchain, its flags, and the player that comes of it.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::Compression;
use flate2::read::GzEncoder;

use super::library;
use super::toolchain::cannot_start;
use crate::error::{Error, Result};
use crate::install::Package;
use crate::sort;

pub(super) const TARGET: &str = "wasm32-unknown-unknown";
pub(super) const PROFILE: &str = "page";
/// Names the folder of a Rust that has the target, for those whose own cannot get it.
const TOOLCHAIN: &str = "FLOWFIELD_WEB_TOOLCHAIN";
/// A player that asks for more memory than this is stopped, before a phone would close its tab.
const MEMORY: u32 = 1 << 30;
const STACK: u32 = 8 << 20;
/// Parts of the names of the slow crates that are left unoptimised: no player calls them, they run
/// in the compiler, or a player has only their generic code, which is compiled with ours.
#[rustfmt::skip]
const UNOPTIMISED: [&str; 11] = [
    "csv", "symphonia", "tempfile", "pxfm",
    "syn", "quote", "proc-macro", "derive", "-impl",
    "image", "zerocopy",
];

/// The Rust that builds players.
pub(super) struct Toolchain {
    /// Its folder, if that was named.
    chosen: Option<PathBuf>,
    sysroot: PathBuf,
}

impl Toolchain {
    /// The one that is in force in a folder.
    pub fn find(folder: &Path) -> Result<Self> {
        let chosen = std::env::var_os(TOOLCHAIN).filter(|path| !path.is_empty());
        let chosen = chosen.map(std::path::absolute).transpose().map_err(cannot_start)?;
        if let Some(folder) = chosen.as_ref().filter(|folder| !folder.join("bin").is_dir()) {
            let problem = format!("{} has no bin folder", folder.display());
            return Err(Error::failure(problem).at(TOOLCHAIN));
        }
        let mut toolchain = Self { chosen, sysroot: PathBuf::new() };
        let mut rustc = Command::new(toolchain.tool("rustc"));
        let said = rustc.current_dir(folder).args(["--print", "sysroot"]).output();
        toolchain.sysroot =
            String::from_utf8_lossy(&said.map_err(cannot_start)?.stdout).trim().into();
        if !toolchain.sysroot.join("lib/rustlib").join(TARGET).is_dir() {
            return Err(Error::failure(format!(
                "a page needs Rust's target for WebAssembly. {}",
                Package::WebTarget.advice()
            )));
        }
        Ok(toolchain)
    }

    fn tool(&self, name: &str) -> PathBuf {
        self.chosen.as_ref().map_or(name.into(), |folder| folder.join("bin").join(name))
    }

    /// Its Cargo. The places of panics name none of the `private` folders, nor Rust's own.
    pub fn cargo(&self, private: &[PathBuf]) -> Command {
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo"))).unwrap_or_default();
        let registries = home.join("registry/src").read_dir().into_iter().flatten().flatten();
        let mut folders: Vec<_> = registries.map(|registry| registry.path()).collect();
        folders.extend([home, self.sysroot.clone()].into_iter().chain(private.iter().cloned()));
        // The last that fits is used, and that must be the longest.
        sort::by(&mut folders, Ord::cmp);
        let mut flags = OsString::from(format!(
            "-Ctarget-feature=+simd128\x1f-Clink-arg=--max-memory={MEMORY}\x1f-Clink-arg=-zstack-size={STACK}"
        ));
        folders.iter().for_each(|folder| flags.extend(["\x1f".into(), hiding(folder)]));
        let mut command = Command::new(self.tool("cargo"));
        command.env("CARGO_ENCODED_RUSTFLAGS", flags);
        command.envs(self.chosen.as_ref().map(|_| ("RUSTC", self.tool("rustc"))));
        command
    }
}

/// The compiler's flag that leaves a folder out of the paths in what it builds.
pub(super) fn hiding(folder: &Path) -> OsString {
    ["--remap-path-prefix=".as_ref(), folder.as_os_str(), "=".as_ref()].into_iter().collect()
}

/// What runs in a frame is built to be fast, and what only reads a file to be small.
pub(super) fn profile() -> String {
    let crates = library::profile().1;
    let level = |name: &String| match crates.get(name).map(|its| its["opt-level"].as_integer()) {
        // Such as `image-webp`, whose name alone would leave it unoptimised.
        Some(Some(1)) => "\"s\"",
        _ if UNOPTIMISED.iter().any(|part| name.contains(part)) => "0",
        Some(Some(3)) => "3",
        _ => "\"s\"",
    };
    let line = |name| format!("{name} = {{ opt-level = {}, codegen-units = 1 }}\n", level(name));
    let crates: String = library::dependencies().iter().map(line).collect();
    format!(
        r#"[profile.{PROFILE}]
inherits = "release"
opt-level = 3
debug = false
incremental = false
lto = false
panic = "abort"
strip = true

[profile.{PROFILE}.package]
{crates}"#
    )
}

/// A player, gzipped. That takes longer than all the rest of a page, so the last is `kept`.
pub(super) fn packed(player: &[u8], kept: &Path) -> Result<Vec<u8>> {
    // A gzip file ends with these.
    let end = [crc32fast::hash(player), player.len() as u32].map(u32::to_le_bytes).concat();
    let mut bytes = std::fs::read(kept).unwrap_or_default();
    if !bytes.ends_with(&end) {
        bytes.clear();
        (GzEncoder::new(player, Compression::best()).read_to_end(&mut bytes))
            .and_then(|_| std::fs::write(kept, &bytes))
            .map_err(|cause| Error::writing(kept, cause))?;
    }
    Ok(bytes)
}
