//! Prints the PTX that the build script made.

fn main() {
    print!("{}", include_str!(concat!(env!("OUT_DIR"), "/scale.ptx")));
}
