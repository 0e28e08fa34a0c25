//! The host's view of the simulated GPU: a loaded module, its memory, and launches.

use rustc_hash::FxHashMap;
use warpcc_ptx::{Function, FunctionKind, Initializer, Item, Module, Space, Type, Variable};
use warpcc_sim_decode::{Program, Symbols, address, decode};

use crate::grid::{Grid, Kernel};
use crate::region::Region;
use crate::{Error, Launch, Observer, Options, Report, Texture};

/// The most that a variable may hold, which keeps it well inside its region.
const VARIABLE_SIZE_LIMIT: u64 = 1 << 31;
/// The most shared memory that any GPU gives one block.
const SHARED_LIMIT: u64 = 227 * 1024;

/// A simulated GPU with one module loaded. Memory lasts from one launch to the next.
pub struct Device {
    module: Module,
    symbols: Symbols,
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
    /// The bytes that `malloc` has given out and `free` has not taken back.
    pub heap_bytes: usize,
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
                Item::Function(function) if function.kind == FunctionKind::Entry => {
                    Some((item, function))
                }
                _ => None,
            })
            .ok_or_else(|| Error::NoSuchKernel(launch.kernel.clone()))?;
        let program = self
            .programs
            .entry(item)
            .or_insert_with(|| decode(&self.module, &self.symbols, item));
        check_shape(launch, function, program).map_err(Error::BadShape)?;
        self.state.regions[address::PARAMETER_REGION].bytes = parameters(launch, program)?;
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

    fn first_value(&self, variable: &Variable) -> Result<Vec<u8>, String> {
        if variable.size() > VARIABLE_SIZE_LIMIT {
            return Err("it is larger than 2 GB".into());
        }
        let mut bytes = vec![0; variable.size() as usize];
        if let Some(initializer) = &variable.initializer {
            self.fill(&mut bytes, variable, 0, initializer)?;
        }
        Ok(bytes)
    }

    /// Writes the part of a variable that is `depth` braces into its initialiser.
    fn fill(
        &self,
        bytes: &mut [u8],
        variable: &Variable,
        depth: usize,
        initializer: &Initializer,
    ) -> Result<(), String> {
        let mut write = |value: &[u8]| {
            bytes
                .iter_mut()
                .zip(value)
                .for_each(|(byte, value)| *byte = *value)
        };
        match initializer {
            Initializer::Bytes(value) => write(value),
            Initializer::List(elements) => {
                let length = match variable.dimensions.get(depth) {
                    Some(length) => length.map_or(elements.len(), |length| length as usize),
                    None => variable.lanes.into(),
                };
                let stride = (bytes.len() / length.max(1)).max(1);
                for (part, element) in bytes.chunks_mut(stride).zip(elements) {
                    self.fill(part, variable, depth + 1, element)?;
                }
            }
            _ => write(&self.value_of(initializer, variable.ty)?.to_le_bytes()),
        }
        Ok(())
    }

    fn value_of(&self, initializer: &Initializer, ty: Type) -> Result<u64, String> {
        Ok(match *initializer {
            Initializer::Int(value) => value.cast_unsigned(),
            Initializer::F32(bits) if ty == Type::F64 => f64::from(f32::from_bits(bits)).to_bits(),
            Initializer::F64(bits) if ty == Type::F32 => {
                (f64::from_bits(bits) as f32).to_bits().into()
            }
            Initializer::F32(bits) => bits.into(),
            Initializer::F64(bits) => bits,
            Initializer::Masked(mask, ref value) => {
                (self.value_of(value, ty)? & mask) >> (mask.trailing_zeros() % 64)
            }
            Initializer::Address {
                ref name,
                generic,
                offset,
            } => {
                let missing =
                    || format!("its initialiser names `{name}`, which has no fixed address");
                let item = self.symbols.item(name).ok_or_else(missing)?;
                let Item::Variable(target) = &self.module.items[item] else {
                    return Ok(address::of_function(item));
                };
                let window = if generic {
                    address::window(target.space)
                } else {
                    0
                };
                (self.symbols.variable_address(item).ok_or_else(missing)? + window)
                    .wrapping_add_signed(offset)
            }
            Initializer::Bytes(_) | Initializer::List(_) => {
                return Err("its initialiser masks a list".into());
            }
        })
    }
}

fn check_shape(launch: &Launch, kernel: &Function, program: &Program) -> Result<(), String> {
    let volume = |sizes: &[u32]| {
        sizes
            .iter()
            .fold(1u64, |volume, &size| volume.saturating_mul(size.into()))
    };
    let threads = volume(&launch.block);
    if !(1..=1024).contains(&threads) || launch.block[2] > 64 {
        return Err(format!(
            "a block has 1 to 1024 threads and is at most 64 deep, not {:?}",
            launch.block
        ));
    }
    if launch
        .grid
        .iter()
        .zip([i32::MAX as u32, 65535, 65535])
        .any(|(&size, limit)| size == 0 || size > limit)
    {
        return Err(format!(
            "a grid is 1 to 2^31 - 1 blocks wide, and 1 to 65535 high and deep, not {:?}",
            launch.grid
        ));
    }
    for directive in &kernel.directives {
        let bound = volume(&directive.values);
        match directive.name.as_str() {
            "maxntid" if threads > bound => {
                return Err(format!(
                    "the kernel allows at most {bound} threads in a block"
                ));
            }
            "reqntid" if threads != bound => {
                return Err(format!("the kernel needs {bound} threads in a block"));
            }
            _ => {}
        }
    }
    let shared = program
        .shared
        .iter()
        .fold(u64::from(launch.shared_bytes), |total, (_, size)| {
            total.saturating_add(*size)
        });
    if shared > SHARED_LIMIT {
        return Err(format!(
            "a block has at most {SHARED_LIMIT} bytes of shared memory, not {shared}"
        ));
    }
    Ok(())
}

fn parameters(launch: &Launch, program: &Program) -> Result<Vec<u8>, Error> {
    let kernel = launch.kernel.clone();
    if launch.arguments.len() != program.parameters.len() {
        return Err(Error::ArgumentCount {
            kernel,
            expected: program.parameters.len(),
            given: launch.arguments.len(),
        });
    }
    let mut bytes = Vec::new();
    for (index, (argument, range)) in launch.arguments.iter().zip(&program.parameters).enumerate() {
        let expected = range.end - range.start;
        if argument.len() as u64 != expected {
            return Err(Error::ArgumentSize {
                kernel,
                index,
                expected,
                given: argument.len(),
            });
        }
        bytes.resize(range.start as usize, 0);
        bytes.extend_from_slice(argument);
    }
    Ok(bytes)
}
