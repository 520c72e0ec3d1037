//! Lists the library's source files, so that the program can carry them; see `src/code/library.rs`.
//! It also chooses the SIMD levels that the kernels are built for; see `src/math/simd.rs`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The endings of the files that the library is built from.
const CARRIED: [&str; 5] = [".rs", ".toml", ".js", ".css", ".html"];

fn collect(folder: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        let name = format!("{folder}/{file}");
        if Path::new(&name).is_dir() {
            collect(&name, names)?;
        } else if CARRIED.iter().any(|end| name.ends_with(end)) && !file.starts_with('.') {
            names.push(name);
        }
    }
    Ok(())
}

/// Whether this processor has all that `fearless_simd` counts as AVX2. A virtual one may lack a part.
fn has_avx2() -> bool {
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::is_x86_feature_detected as has;
            has!("avx2") && has!("bmi1") && has!("bmi2") && has!("cmpxchg16b") && has!("f16c")
                && has!("fma") && has!("lzcnt") && has!("movbe") && has!("popcnt") && has!("xsave")
        }
        _ => false,
    }
}

/// Sets the cfg `simd_levels`, and one value of it for each level, unless all of them are to be built.
fn choose_levels(is_dev: bool) {
    println!(
        r#"cargo::rustc-check-cfg=cfg(simd_levels, values(none(), "sse2", "sse4.2", "avx2", "avx512"))"#
    );
    println!("cargo::rerun-if-env-changed=FLOWFIELD_BUILD_SIMD");
    let runs_here = is_dev && env::var("TARGET") == env::var("HOST");
    let compares_levels = env::var_os("CARGO_FEATURE_SCALAR").is_some();
    let levels = match env::var("FLOWFIELD_BUILD_SIMD") {
        Ok(level) => vec![level],
        _ if runs_here && !compares_levels && has_avx2() => vec!["avx2".into(), "avx512".into()],
        _ => return,
    };
    println!("cargo::rustc-cfg=simd_levels");
    for level in levels {
        println!("cargo::rustc-cfg=simd_levels={level:?}");
    }
}

fn main() -> io::Result<()> {
    let is_dev = env::var("PROFILE").is_ok_and(|profile| profile == "debug");
    choose_levels(is_dev);
    println!("cargo::rustc-check-cfg=cfg(prebuilt_players)");
    println!("cargo::rerun-if-changed=src\ncargo::rerun-if-changed=sketches");
    let mut names = ["LICENSE-APACHE", "LICENSE-MIT", "build.rs"].map(String::from).to_vec();
    collect("src", &mut names)?;
    collect("sketches", &mut names)?;
    names.sort();
    let entry = |name: &String| {
        format!(
            "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {name:?}))),\n"
        )
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    // Only a `dev` build has crates for live code to reuse, and a release must not name its builder's folders.
    if is_dev {
        println!("cargo::rustc-env=FLOWFIELD_OWN_BUILD={}", out.display());
    }
    fs::write(out.join("files.rs"), format!("&[\n{}]", names.iter().map(entry).collect::<String>()))
}
