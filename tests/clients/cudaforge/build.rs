//! Builds a kernel with cudaforge, with the flags that its users add.

fn main() {
    let builder = cudaforge::KernelBuilder::new().source_files(["../scale.cu"]);
    let flags = [
        "--threads=2",
        "--expt-relaxed-constexpr",
        "-std=c++17",
        "-O3",
    ];
    builder
        .args(flags)
        .build_ptx()
        .expect("the kernel compiles");
}
