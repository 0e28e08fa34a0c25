//! What a launch runs on: the simulator, or a real GPU.

use warpcc_ptx::Module;
use warpcc_sim::{Device, Launch, Observer, Options, Report, Texture};

use crate::Error;

/// A device with one module loaded.
pub trait Backend {
    /// Copies a new buffer to the device, and returns its address.
    fn allocate(&mut self, name: &str, bytes: Vec<u8>) -> Result<u64, Error>;
    /// The address of one of the module's variables, by its name in the PTX.
    fn variable(&mut self, name: &str) -> Result<u64, Error>;
    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Error>;
    fn read(&mut self, address: u64, size: usize) -> Result<Vec<u8>, Error>;
    fn create_texture(&mut self, texture: Texture) -> Result<u64, Error>;
    fn launch(&mut self, launch: &Launch) -> Result<(), Error>;
}

/// The simulator, with how it is to run launches and what it found.
pub struct Simulator<'a> {
    pub device: Device,
    pub options: Options,
    pub observer: Option<&'a mut dyn Observer>,
    /// The kernel and the report of each launch so far.
    pub reports: Vec<(String, Report)>,
}

impl Simulator<'_> {
    pub fn new(module: Module, options: Options) -> Result<Self, Error> {
        Ok(Self {
            device: Device::new(module)?,
            options,
            observer: None,
            reports: Vec::new(),
        })
    }

    fn memory(&mut self, address: u64, size: usize) -> Result<&mut [u8], Error> {
        let bytes = self
            .device
            .bytes_mut(address)
            .and_then(|bytes| bytes.get_mut(..size));
        bytes.ok_or_else(|| Error::Launch(format!("there are no {size} bytes at {address:#x}")))
    }
}

impl Backend for Simulator<'_> {
    fn allocate(&mut self, name: &str, bytes: Vec<u8>) -> Result<u64, Error> {
        Ok(self.device.allocate(name, bytes))
    }

    fn variable(&mut self, name: &str) -> Result<u64, Error> {
        self.device
            .variable(name)
            .ok_or_else(|| Error::Launch(format!("there is no variable named `{name}`")))
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Error> {
        self.memory(address, bytes.len())
            .map(|memory| memory.copy_from_slice(bytes))
    }

    fn read(&mut self, address: u64, size: usize) -> Result<Vec<u8>, Error> {
        self.memory(address, size).map(|memory| memory.to_vec())
    }

    fn create_texture(&mut self, texture: Texture) -> Result<u64, Error> {
        Ok(self.device.create_texture(texture))
    }

    fn launch(&mut self, launch: &Launch) -> Result<(), Error> {
        let observer = self
            .observer
            .as_mut()
            .map(|observer| &mut **observer as &mut dyn Observer);
        let report = self
            .device
            .launch_observed(launch, &self.options, observer)?;
        self.reports.push((launch.kernel.clone(), report));
        Ok(())
    }
}

#[cfg(feature = "gpu")]
impl Backend for warpcc_toolkit::LoadedModule<'_> {
    fn allocate(&mut self, _name: &str, bytes: Vec<u8>) -> Result<u64, Error> {
        Ok(Self::allocate(self, &bytes)?)
    }

    fn variable(&mut self, name: &str) -> Result<u64, Error> {
        Ok(Self::variable(self, name)?)
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Error> {
        Ok(Self::write(self, address, bytes)?)
    }

    fn read(&mut self, address: u64, size: usize) -> Result<Vec<u8>, Error> {
        Ok(Self::read(self, address, size)?)
    }

    fn create_texture(&mut self, _texture: Texture) -> Result<u64, Error> {
        Err(Error::Launch(
            "a texture or surface argument works only in the simulator".into(),
        ))
    }

    fn launch(&mut self, launch: &Launch) -> Result<(), Error> {
        Ok(Self::launch(
            self,
            &launch.kernel,
            launch.grid,
            launch.block,
            launch.shared_bytes,
            &launch.arguments,
        )?)
    }
}
