//! Names that users know from CUDA and that our headers do not declare: some CUDA has dropped, and
//! some we lack. Programs are free to declare them, so they are looked at only once lookup has failed.

/// Each dropped name, and what to do today.
const DROPPED: &[(&str, &str)] = &[
    ("texture", "pass a `cudaTextureObject_t` to the kernel"),
    ("surface", "pass a `cudaSurfaceObject_t` to the kernel"),
    ("ballot", "write `__ballot_sync(0xffffffff, predicate)`"),
    ("float_as_int", "write `__float_as_int`"),
    ("float_as_uint", "write `__float_as_uint`"),
    ("int_as_float", "write `__int_as_float`"),
    ("uint_as_float", "write `__uint_as_float`"),
    ("float2int", "write `__float2int_rz`"),
    ("float2uint", "write `__float2uint_rz`"),
    ("int2float", "write `__int2float_rn`"),
    ("uint2float", "write `__uint2float_rn`"),
    ("mul24", "write `__mul24`"),
    ("umul24", "write `__umul24`"),
    ("mulhi", "write `__mulhi` or `__umulhi`"),
    ("mul64hi", "write `__mul64hi` or `__umul64hi`"),
    ("saturate", "write `__saturatef`"),
    ("this_multi_grid", "synchronise the devices from the host"),
];

/// How the names of each missing part of the library begin.
const LACKING: &[&str] = &[
    "__nv_fp4",
    "__nv_fp6",
    "curand_discrete",
    "curand_mtgp32",
    "curand_poisson",
    "curandDiscreteDistribution",
    "curandStateMtgp32",
];

/// The same for the runtime's functions that device code may call.
const DEVICE_RUNTIME: &[&str] = &[
    "cudaDevice",
    "cudaEvent",
    "cudaFree",
    "cudaGet",
    "cudaGraph",
    "cudaMalloc",
    "cudaMemcpy",
    "cudaMemset",
    "cudaPeekAtLastError",
    "cudaStream",
];

/// What to say of an undeclared `name`, if it is one of these.
pub(super) fn explanation(name: &str) -> Option<String> {
    let is_among = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    if let Some((_, remedy)) = DROPPED.iter().find(|entry| entry.0 == name) {
        Some(format!("`{name}` is no longer part of CUDA; {remedy}"))
    } else if is_among(DEVICE_RUNTIME) {
        Some(format!(
            "unsupported: `{name}`, of the runtime API, in device code"
        ))
    } else {
        is_among(LACKING).then(|| format!("unsupported: `{name}` is not in warpcc's library"))
    }
}
