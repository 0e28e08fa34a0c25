//! Builds a kernel with bindgen_cuda, which runs whatever `nvcc` is on PATH.

fn main() {
    let builder = bindgen_cuda::Builder::default().kernel_paths(vec!["../scale.cu"]);
    builder.build_ptx().expect("the kernel compiles");
}
