//! The packs of the `packs` folder, which travel inside the commands.

type Files = &'static [(&'static str, &'static [u8])];

macro_rules! pack {
    ($name:literal: $($file:literal),*) => {
        ($name, &[$(($file, include_bytes!(concat!("../../../../packs/", $name, "/", $file)))),*])
    };
}

pub const PACKS: &[(&str, Files)] = &[
    pack!("bits": "pack.toml", "bits.h", "portable.c", "sve2.ll"),
    pack!("clmul": "pack.toml", "clmul.h", "portable.c", "pclmul.c", "pmull.ll"),
    pack!("crc32c": "pack.toml", "crc32c.h", "portable.c", "native.c", "zbc.c"),
];
