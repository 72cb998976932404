//! Link options that shorten the start of every process, and so of every hook.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// Encodes the relocations of a position-independent executable as a bitmap (`DT_RELR`), so the
/// loader reads a few KiB of them before `main` instead of 24 bytes for each pointer.
const PACK_RELOCATIONS: &str = "-Wl,-z,pack-relative-relocs";
/// The symbol version that glibc defines from 2.36, when its loader began to apply `DT_RELR`.
const RELR_VERSION: &[u8] = b"GLIBC_ABI_DT_RELR";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    match (target("OS").as_str(), target("ENV").as_str()) {
        ("linux", "gnu") if probe_glibc() == Some(true) && probe_linker() == Some(true) => {
            println!("cargo::rustc-link-arg-bins={PACK_RELOCATIONS}");
        }
        // git2 asks for frameworks that only its https support, which is off, would use.
        ("macos", _) => println!("cargo::rustc-link-arg-bins=-Wl,-dead_strip_dylibs"),
        _ => {}
    }
}

/// Whether the glibc that the linker resolves supports `DT_RELR`; `None` if that is unknown.
/// Linkers pack relocations for an older glibc too, and the executable then fails to start.
fn probe_glibc() -> Option<bool> {
    let selects_other_glibc = |flag: &String| flag.contains("linker=") || flag.contains("sysroot");
    if get_rustflags().iter().any(selects_other_glibc) {
        return None;
    }
    let is_native = env::var_os("HOST") == env::var_os("TARGET");
    let linker = env::var_os("RUSTC_LINKER").or_else(|| is_native.then(|| "cc".into()))?;
    let output = Command::new(linker)
        .arg("-print-file-name=libc.so.6")
        .output()
        .ok()?;
    let libc = fs::read(str::from_utf8(&output.stdout).ok()?.trim()).ok()?;
    Some(
        libc.windows(RELR_VERSION.len())
            .any(|bytes| bytes == RELR_VERSION),
    )
}

/// Whether an empty program links with `PACK_RELOCATIONS` and no warning; `None` if that is unknown.
fn probe_linker() -> Option<bool> {
    let output_directory = PathBuf::from(env::var_os("OUT_DIR")?);
    let source = output_directory.join("relr_probe.rs");
    fs::write(&source, "fn main() {}").ok()?;
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc
        .arg(source)
        .arg("--out-dir")
        .arg(output_directory)
        .arg("--target")
        .arg(env::var_os("TARGET")?)
        .args(get_rustflags())
        .arg(format!("-Clink-arg={PACK_RELOCATIONS},--fatal-warnings"));
    if let Some(linker) = env::var_os("RUSTC_LINKER") {
        rustc.arg(OsString::from_iter(["-Clinker=".into(), linker]));
    }
    Some(rustc.output().ok()?.status.success())
}

fn get_rustflags() -> Vec<String> {
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    flags.split_terminator('\x1f').map(str::to_owned).collect()
}
