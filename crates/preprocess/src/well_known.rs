//! Recognises the headers and folders of the system and of the CUDA toolkit, which are never read.

use std::path::Path;

const C_HEADERS: &str = "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal \
    stdalign stdarg stdbool stddef stdint stdio stdlib string tgmath time uchar wchar wctype";

const CPP_HEADERS: &str = "algorithm any array atomic barrier bit bitset charconv chrono codecvt compare complex \
    concepts condition_variable deque exception execution filesystem format forward_list fstream functional future \
    initializer_list iomanip ios iosfwd iostream istream iterator limits list locale map memory memory_resource mutex \
    new numbers numeric optional ostream queue random ranges ratio regex set shared_mutex span sstream stack \
    stdexcept streambuf string string_view system_error thread tuple type_traits typeindex typeinfo unordered_map \
    unordered_set utility valarray variant vector version";

const SYSTEM_HEADERS: &str = "alloca conio direct dirent dlfcn emmintrin fcntl getopt glob immintrin intrin io \
    libgen malloc memory omp process pthread sched semaphore strings termios unistd windows Windows x86intrin xmmintrin";

const TOOLKIT_HEADERS: &str = "builtin_types channel_descriptor common_functions cooperative_groups cuComplex cuda \
    cudaGL cudaProfiler device_atomic_functions device_functions device_launch_parameters device_types \
    driver_functions driver_types host_config host_defines library_types math_constants math_functions mma npp \
    nvToolsExt nvml nvrtc surface_functions surface_types texture_fetch_functions texture_types vector_functions \
    vector_types";

/// How the names of whole families of system and toolkit headers begin.
const FAMILIES: &str = "sys/ bits/ arpa/ netinet/ linux/ GL/ cooperative_groups/ crt/ cub/ cuda/ nv/ nvtx3/ thrust/ \
    cublas cuda_bf16 cuda_device_runtime_api cuda_fp cuda_gl_interop cuda_occupancy cuda_pipeline cuda_profiler_api \
    cudaD3D cudaEGL cudaTypedefs cudaVDPAU cuda_d3d cuda_egl_interop cuda_vdpau_interop \
    cuda_runtime cuda_surface_types cuda_texture_types cuda_awbarrier cudnn cufft curand cusolver cusparse sm_";

/// Whether `name` is a header of the C or C++ library, of the operating system or of the toolkit.
pub(crate) fn is_well_known(name: &str) -> bool {
    let lists = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let is_listed = match name.strip_suffix(".h") {
        Some(stem) => [C_HEADERS, SYSTEM_HEADERS, TOOLKIT_HEADERS]
            .iter()
            .any(|list| lists(list, stem)),
        None => {
            lists(CPP_HEADERS, name)
                || name
                    .strip_prefix('c')
                    .is_some_and(|stem| lists(C_HEADERS, stem))
        }
    };
    is_listed || FAMILIES.split(' ').any(|prefix| name.starts_with(prefix))
}

/// Whether `folder` holds the system's or the toolkit's own headers.
pub(crate) fn is_system_folder(folder: &Path) -> bool {
    const LANDMARKS: [&str; 6] = [
        "cuda_runtime_api.h",
        "cuda.h",
        "cuda/std/version",
        "curand_kernel.h",
        "cublas_v2.h",
        "stdio.h",
    ];
    folder.starts_with("/usr/include")
        || LANDMARKS
            .iter()
            .any(|landmark| folder.join(landmark).is_file())
}
