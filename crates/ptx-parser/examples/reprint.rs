//! Parses each PTX file named on the command line, and prints it again.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in std::env::args().skip(1) {
        match warpcc_ptx_parser::parse(&std::fs::read_to_string(&path)?) {
            Ok(module) => print!("{module}"),
            Err(error) => eprintln!("{path}: {error}"),
        }
    }
    Ok(())
}
