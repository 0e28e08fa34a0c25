//! The host's view of the simulated GPU: a loaded module, its memory, and launches.

use rustc_hash::FxHashMap;
use warpcc_ptx::{FunctionKind, Item, Module, Space};
use warpcc_sim_decode::{Program, Symbols, address, decode};

use crate::grid::Grid;
use crate::heap::Heap;
use crate::kernel::Kernel;
use crate::region::Region;
use crate::{Error, Launch, Observer, Options, Report, Texture};

/// A simulated GPU with one module loaded. Memory lasts from one launch to the next.
pub struct Device {
    pub(crate) module: Module,
    pub(crate) symbols: Symbols,
    /// The kernels decoded so far, by their index among the module's items.
    programs: FxHashMap<usize, Program>,
    state: DeviceState,
}

/// What a kernel can change that outlives it.
#[derive(Default)]
pub(crate) struct DeviceState {
    pub regions: Vec<Region>,
    pub textures: Vec<Texture>,
    pub output: String,
    pub heap: Heap,
}

impl DeviceState {
    pub fn allocate(&mut self, name: &str, space: Space, bytes: Vec<u8>) -> u64 {
        self.regions.push(Region::new(name, space, bytes));
        address::of_region(self.regions.len() - 1)
    }
}

impl Device {
    /// Loads a module and initialises its variables. Inline `asm` must have been parsed, so a
    /// module from the back end goes through its text first.
    pub fn new(module: Module) -> Result<Self, Error> {
        let symbols = Symbols::new(&module);
        let mut state = DeviceState::default();
        state.allocate("", Space::Global, Vec::new());
        state.allocate("the parameters", Space::Param, Vec::new());
        state.allocate("the grid's workspace", Space::Global, Vec::new());
        let mut device = Self {
            module,
            symbols,
            programs: FxHashMap::default(),
            state,
        };
        for variable in device
            .module
            .variables()
            .filter(|variable| Symbols::has_region(variable))
        {
            let bytes = device
                .first_value(variable)
                .map_err(|reason| Error::BadVariable {
                    variable: variable.name.clone(),
                    reason,
                })?;
            device.state.allocate(&variable.name, variable.space, bytes);
        }
        Ok(device)
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Adds a buffer of under 4 GB to global memory, and returns its address. Faults mention its name.
    pub fn allocate(&mut self, name: &str, bytes: Vec<u8>) -> u64 {
        self.state.allocate(name, Space::Global, bytes)
    }

    /// Returns the handle of a texture, which serves as a surface too.
    pub fn create_texture(&mut self, texture: Texture) -> u64 {
        self.state.textures.push(texture);
        self.state.textures.len() as u64
    }

    /// The address of a `__device__` or `__constant__` variable.
    pub fn variable(&self, name: &str) -> Option<u64> {
        self.symbols.variable_address(self.symbols.item(name)?)
    }

    /// The bytes from an address to the end of its buffer or variable.
    pub fn bytes(&self, address: u64) -> Option<&[u8]> {
        self.state
            .regions
            .get((address >> address::GLOBAL_SHIFT) as usize)?
            .bytes
            .get(address as u32 as usize..)
    }

    pub fn bytes_mut(&mut self, address: u64) -> Option<&mut [u8]> {
        self.state
            .regions
            .get_mut((address >> address::GLOBAL_SHIFT) as usize)?
            .bytes
            .get_mut(address as u32 as usize..)
    }

    /// What `printf` has written since the last call, even in a launch that faulted.
    pub fn take_output(&mut self) -> String {
        std::mem::take(&mut self.state.output)
    }

    /// Runs a kernel to its end, or to its first fault.
    pub fn launch(&mut self, launch: &Launch, options: &Options) -> Result<Report, Error> {
        self.launch_observed(launch, options, None)
    }

    /// The same, showing the observer each instruction that a warp runs.
    pub fn launch_observed(
        &mut self,
        launch: &Launch,
        options: &Options,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Report, Error> {
        let (item, function) = self
            .symbols
            .item(&launch.kernel)
            .and_then(|item| match &self.module.items[item] {
                Item::Function(function)
                    if function.kind == FunctionKind::Entry && !function.is_declaration() =>
                {
                    Some((item, function))
                }
                _ => None,
            })
            .ok_or_else(|| Error::NoSuchKernel(launch.kernel.clone()))?;
        let program = self
            .programs
            .entry(item)
            .or_insert_with(|| decode(&self.module, &self.symbols, item));
        launch
            .check_shape(function, program)
            .map_err(Error::BadShape)?;
        self.state.regions[address::PARAMETER_REGION].bytes = launch.parameters(program)?;
        self.state.regions[address::GRID_WORKSPACE_REGION].bytes = vec![0; 64];
        self.state
            .regions
            .iter_mut()
            .for_each(|region| region.history.clear());
        let kernel = Kernel {
            module: &self.module,
            program,
            launch,
            options,
        };
        Ok(Grid::new(&kernel, observer).run(&kernel, &mut self.state)?)
    }
}
