//! Loads PTX into NVIDIA's driver, and launches and times its kernels.
//!
//! This uses cudarc's plain wrappers, since our parameters are bytes whose types Rust never sees.

use std::ffi::{CString, c_void};
use std::ptr::null_mut;
use std::time::Duration;

use cudarc::driver::result::{self, DriverError};
use cudarc::driver::sys::{self, CUdevice_attribute, CUevent_flags, CUfunction_attribute};

/// A kernel must ask for dynamic shared memory beyond this.
const DEFAULT_SHARED_LIMIT: u32 = 48 * 1024;

#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error("there is no NVIDIA driver on this machine, so kernels can run only in the simulator")]
    NoDriver,
    #[error("the NVIDIA driver could not {action}: {cause}")]
    Driver {
        action: &'static str,
        cause: DriverError,
    },
    #[error("a name or the PTX holds a NUL character")]
    Nul(#[from] std::ffi::NulError),
}

fn failed(action: &'static str) -> impl Fn(DriverError) -> GpuError {
    move |cause| GpuError::Driver { action, cause }
}

/// The first GPU, as the calling thread's current context.
pub struct Gpu {
    pub name: String,
    /// Its compute capability, such as 90.
    pub capability: u32,
    device: sys::CUdevice,
    /// A raw pointer, which also keeps the value on its thread.
    context: sys::CUcontext,
}

impl Gpu {
    pub fn open() -> Result<Self, GpuError> {
        // SAFETY: this only tries to load the driver's library.
        if !unsafe { sys::is_culib_present() } {
            return Err(GpuError::NoDriver);
        }
        let open = || {
            result::init()?;
            let device = result::device::get(0)?;
            // SAFETY: the driver has just given us the device, and then the context.
            unsafe {
                let major = result::device::get_attribute(
                    device,
                    CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                )?;
                let minor = result::device::get_attribute(
                    device,
                    CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                )?;
                let name = result::device::get_name(device)?;
                let gpu = Self {
                    name,
                    capability: (major * 10 + minor).cast_unsigned(),
                    device,
                    context: result::primary_ctx::retain(device)?,
                };
                result::ctx::set_current(gpu.context).map(|()| gpu)
            }
        };
        open().map_err(failed("open a GPU"))
    }

    pub fn load(&self, ptx: &str) -> Result<LoadedModule<'_>, GpuError> {
        let image = CString::new(ptx)?;
        // SAFETY: the image ends in a NUL, and outlives the call.
        let module = unsafe { result::module::load_data(image.as_ptr().cast()) }
            .map_err(failed("load the PTX"))?;
        Ok(LoadedModule {
            _gpu: self,
            module,
            buffers: Vec::new(),
            times: Vec::new(),
        })
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // SAFETY: `open` retained the context once, and every module has been dropped.
        _ = unsafe { result::primary_ctx::release(self.device) };
    }
}

/// A module on a GPU, and the buffers that were made for it.
pub struct LoadedModule<'a> {
    _gpu: &'a Gpu,
    module: sys::CUmodule,
    buffers: Vec<sys::CUdeviceptr>,
    /// The kernel and the time on the GPU of each launch so far.
    pub times: Vec<(String, Duration)>,
}

impl LoadedModule<'_> {
    /// Copies a new buffer to the GPU, and returns its address.
    pub fn allocate(&mut self, bytes: &[u8]) -> Result<u64, GpuError> {
        // SAFETY: the memory is written before anything reads it, and freed on drop.
        let address = unsafe { result::malloc_sync(bytes.len().max(1)) }
            .map_err(failed("allocate a buffer"))?;
        self.buffers.push(address);
        self.write(address, bytes).map(|()| address)
    }

    pub fn variable(&self, name: &str) -> Result<u64, GpuError> {
        // SAFETY: the module is loaded.
        Ok(
            unsafe { result::module::get_global(self.module, CString::new(name)?) }
                .map_err(failed("find a variable"))?
                .0,
        )
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), GpuError> {
        // SAFETY: the driver checks the device's range, and reads only the slice.
        unsafe { result::memcpy_htod_sync(address, bytes) }.map_err(failed("copy to the GPU"))
    }

    pub fn read(&self, address: u64, size: usize) -> Result<Vec<u8>, GpuError> {
        let mut bytes = vec![0; size];
        // SAFETY: the driver checks the device's range, and writes only the slice.
        unsafe { result::memcpy_dtoh_sync(&mut bytes, address) }
            .map_err(failed("copy from the GPU"))?;
        Ok(bytes)
    }

    /// Runs a kernel to its end. There must be one argument of the right size for each parameter.
    pub fn launch(
        &mut self,
        kernel: &str,
        grid: [u32; 3],
        block: [u32; 3],
        shared_bytes: u32,
        arguments: &[Vec<u8>],
    ) -> Result<(), GpuError> {
        // SAFETY: the module is loaded.
        let function = unsafe { result::module::get_function(self.module, CString::new(kernel)?) }
            .map_err(failed("find the kernel"))?;
        let mut pointers: Vec<*mut c_void> = arguments
            .iter()
            .map(|bytes| bytes.as_ptr().cast_mut().cast())
            .collect();
        // SAFETY: the driver reads each parameter's bytes before the launch returns, and the
        // events live from their creation to their destruction, all on the default stream.
        let mut timed = || unsafe {
            if shared_bytes > DEFAULT_SHARED_LIMIT {
                let attribute =
                    CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
                result::function::set_function_attribute(
                    function,
                    attribute,
                    shared_bytes.cast_signed(),
                )?;
            }
            let start = result::event::create(CUevent_flags::CU_EVENT_DEFAULT)?;
            let end = result::event::create(CUevent_flags::CU_EVENT_DEFAULT)?;
            result::event::record(start, null_mut())?;
            result::launch_kernel(
                function,
                grid.into(),
                block.into(),
                shared_bytes,
                null_mut(),
                &mut pointers,
            )?;
            result::event::record(end, null_mut())?;
            result::ctx::synchronize()?;
            let milliseconds = result::event::elapsed(start, end)?;
            result::event::destroy(start)
                .and(result::event::destroy(end))
                .map(|()| milliseconds)
        };
        let milliseconds = timed().map_err(failed("run the kernel"))?;
        self.times.push((
            kernel.into(),
            Duration::from_secs_f32(milliseconds / 1000.0),
        ));
        Ok(())
    }
}

impl Drop for LoadedModule<'_> {
    fn drop(&mut self) {
        // SAFETY: each was made by this value, and every launch has ended.
        unsafe {
            self.buffers
                .iter()
                .for_each(|&buffer| _ = result::free_sync(buffer));
            _ = result::module::unload(self.module);
        }
    }
}
