//! Hardening of the Linux executable.

use std::fs::File;
use std::io::Read;

#[test]
fn the_executable_is_position_independent() {
    /// The `e_type` of an ELF file that can be loaded at any address.
    const ET_DYN: u16 = 3;
    let mut header = [0; 18];
    let mut executable = File::open(env!("CARGO_BIN_EXE_postbox")).unwrap();
    executable.read_exact(&mut header).unwrap();
    assert_eq!(&header[..4], b"\x7fELF");
    assert_eq!(u16::from_ne_bytes([header[16], header[17]]), ET_DYN);
}
