---@meta switchcl.core
--- The types of the C module, for editors and lua-language-server. See docs/lua.md.

---@alias switchcl.Kind
---| "argument"
---| "runtime"
---| "build"
---| "device"
---| "memory"
---| "unsupported"
---| "crash"
---| "timeout"
---| "lost"
---| "closed"

--- f16, bf16, f32, f64, c64, c128, i8 to i64, u8 to u64, or bool.
---@alias switchcl.Dtype string
---@alias switchcl.Shape integer|integer[]
---@alias switchcl.Env table<string, string|integer>
---@alias switchcl.Scalar number|switchcl.Complex|{ unsigned: integer }

---@class switchcl.Complex
---@field re number
---@field im number

---@class switchcl.DeviceInfo
---@field name string
---@field vendor string
---@field version string
---@field driver string
---@field platform string
---@field type "gpu"|"accelerator"|"cpu"|"simulator"
---@field extensions table<string, true>
---@field global_memory integer bytes
---@field local_memory integer bytes
---@field max_allocation integer bytes
---@field max_group_size integer
---@field max_group_shape integer[]
---@field compute_units integer
---@field clock_mhz integer
---@field vector_width integer
---@field compute_capability integer 90 for NVIDIA's 9.0; 0 for other vendors
---@field fp64 boolean
---@field fp16 boolean
---@field unified_memory boolean
---@field has_timer boolean

---@class switchcl.Runtime
---@field name string
---@field path string
---@field origin string
---@field ok boolean
---@field reason string?
---@field devices switchcl.DeviceInfo[]

---@class switchcl.OpenOptions
---@field runtime string?
---@field remote string? a server, as "host:port"
---@field device integer?
---@field isolate boolean?
---@field timeout number?
---@field env switchcl.Env?

---@class switchcl.BuildOptions
---@field name string?
---@field defines table<string, switchcl.Scalar|string|boolean>?
---@field include string|string[]|nil
---@field options string?
---@field timeout number?

---@class switchcl.Launch
---@field global switchcl.Shape
---@field group switchcl.Shape?
---@field offset switchcl.Shape?
---@field event boolean?
---@field after switchcl.Events?

---@class switchcl.Device: switchcl.DeviceInfo
---@field runtime string
---@field path string
---@field number integer
---@field isolated boolean
---@field timeout number?
---@field env table<string, string>
---@field worker integer? the id of the process that holds the driver
---@field closed boolean
local Device = {}

---@param values table|switchcl.Scalar|boolean
---@param dtype switchcl.Dtype?
---@return switchcl.Array
function Device:array(values, dtype) end

---@param shape switchcl.Shape
---@param dtype switchcl.Dtype?
---@return switchcl.Array
function Device:empty(shape, dtype) end

---@param shape switchcl.Shape
---@param dtype switchcl.Dtype?
---@return switchcl.Array
function Device:zeros(shape, dtype) end

---@param shape switchcl.Shape
---@param dtype switchcl.Dtype?
---@param seed integer?
---@return switchcl.Array
function Device:random(shape, dtype, seed) end

---@param shape switchcl.Shape
---@param dtype switchcl.Dtype?
---@param seed integer?
---@param options { fast: boolean? }?
---@return switchcl.Array
function Device:normal(shape, dtype, seed, options) end

---@param shape switchcl.Shape
---@param low switchcl.Scalar
---@param high switchcl.Scalar
---@param dtype switchcl.Dtype?
---@param seed integer?
---@return switchcl.Array
function Device:integers(shape, low, high, dtype, seed) end

---@param count integer
---@param dtype switchcl.Dtype?
---@param seed integer?
---@return switchcl.Array
function Device:permutation(count, dtype, seed) end

---@param first switchcl.Scalar
---@param last switchcl.Scalar
---@param count integer
---@param dtype switchcl.Dtype?
---@return switchcl.Array
function Device:linspace(first, last, count, dtype) end

---@param limit integer
---@return integer previous
function Device:set_host_fill_limit(limit) end

---@param shape switchcl.Shape
---@param dtype switchcl.Dtype?
---@return switchcl.Array
function Device:ones(shape, dtype) end

---@param shape switchcl.Shape
---@param value switchcl.Scalar|boolean
---@param dtype switchcl.Dtype?
---@return switchcl.Array
function Device:full(shape, value, dtype) end

---@param shape switchcl.Shape
---@param dtype switchcl.Dtype?
---@return switchcl.Array
function Device:eye(shape, dtype) end

---@param first number
---@param last number
---@param step number?
---@param dtype switchcl.Dtype?
---@return switchcl.Array
---@overload fun(self, first: number, last: number, dtype: switchcl.Dtype): switchcl.Array
function Device:range(first, last, step, dtype) end

---@param bytes string|switchcl.HostMemory
---@param shape switchcl.Shape
---@param dtype switchcl.Dtype?
---@return switchcl.Array
function Device:from_bytes(bytes, shape, dtype) end

---@param source string OpenCL C, SPIR-V, or a program's binary
---@param options switchcl.BuildOptions?
---@return switchcl.Program?, string?, switchcl.Kind?
function Device:build(source, options) end

--- Gives an object for `link`, which is a program without kernels.
---@param source string
---@param options switchcl.BuildOptions?
---@return switchcl.Program?, string?, switchcl.Kind?
function Device:compile(source, options) end

---@param objects switchcl.Program[]
---@param options { options: string?, timeout: number? }?
---@return switchcl.Program?, string?, switchcl.Kind?
function Device:link(objects, options) end

---@param name string a property of the device or its platform, such as "CL_DEVICE_NAME"
---@return any
function Device:info(name) end

---@param action function
---@param ... any
---@return switchcl.Event
function Device:time(action, ...) end

---@return string
function Device:output() end

---@param probe string
---@return boolean?
function Device:verdict(probe) end

---@param probe string
---@param passed boolean
---@param detail string?
function Device:set_verdict(probe, passed, detail) end

---@return table<"platform"|"device"|"context"|"queue", lightuserdata>
function Device:handles() end

---@param memory lightuserdata
---@param shape switchcl.Shape
---@param dtype switchcl.Dtype?
---@return switchcl.Array
function Device:wrap(memory, shape, dtype) end

function Device:finish() end

function Device:close() end

---@class switchcl.Array
---@field shape integer[]
---@field strides integer[]
---@field size integer
---@field dtype switchcl.Dtype
---@field device switchcl.Device
---@field closed boolean
local Array = {}

---@param device switchcl.Device
---@return switchcl.Array
function Array:to(device) end

---@param source switchcl.Operand|string|table|switchcl.HostMemory
---@return switchcl.Array self
function Array:assign(source) end

---@return string
function Array:to_bytes() end

--- Nested lists; for an array without dimensions, its one element.
---@return any
function Array:to_table() end

---@return lightuserdata memory
---@return integer offset in elements
function Array:handle() end

function Array:close() end

---@class switchcl.Program
---@field log string
---@field kernels string[]
---@field device switchcl.Device
local Program = {}

---@param name string
---@return switchcl.Kernel
function Program:kernel(name) end

---@return string
function Program:binary() end

function Program:close() end

---@class switchcl.Kernel
---@field name string
---@field signature string
---@field max_group_size integer
---@field local_memory integer
---@field device switchcl.Device
---@overload fun(launch: switchcl.Launch, ...: any): switchcl.Event?
local Kernel = {}

---@param name string such as "CL_KERNEL_PRIVATE_MEM_SIZE"
---@param sizes switchcl.Shape? for the properties of sub-groups that depend on some
---@return any
function Kernel:info(name, sizes) end

function Kernel:close() end

---@class switchcl.Event
---@field device switchcl.Device
local Event = {}

---@return number
function Event:seconds() end

function Event:close() end

---@class switchcl.GemmOptions
---@field c switchcl.Array?
---@field alpha switchcl.Scalar?
---@field beta switchcl.Scalar?
---@field backend string? "auto", "native" or "clblast"
---@field math string? "exact", "split" or "tf32"
---@field dtype switchcl.Dtype?
---@field kernel string?
---@field conjugate_a boolean?
---@field conjugate_b boolean?

---@class switchcl.Store
---@field cache string
---@field data string
---@field programs integer
---@field program_bytes integer
---@field driver_bytes integer
---@field limit integer

--- What the Lua layer may add to a type.
---@class switchcl.Type
---@field methods table<string, function>
---@field metatable table

---@class switchcl.core
---@field version string
---@field device switchcl.Type
---@field array switchcl.Type
---@field program switchcl.Type
---@field kernel switchcl.Type
---@field event switchcl.Type
local core = {}

---@param options { remote: string?, timeout: number?, env: switchcl.Env? }?
---@return switchcl.Runtime[]
function core.runtimes(options) end

---@param wanted string|switchcl.OpenOptions|nil
---@return switchcl.Device?, string?, switchcl.Kind?
function core.open(wanted) end

---@param queue lightuserdata
---@return switchcl.Device?, string?, switchcl.Kind?
function core.wrap_queue(queue) end

--- Replaces this process, or returns why not.
---@param env table<string, string|false> variables to set, or with false to remove
---@param ... string the program and its arguments
---@return string reason
---@return integer status
function core.exec(env, ...) end

---@return number
function core.now() end

---@param a switchcl.Array
---@param b switchcl.Array
---@param options switchcl.GemmOptions?
---@return switchcl.Array
function core.gemm(a, b, options) end

---@param a switchcl.Array
---@param b switchcl.Array
---@param options switchcl.GemmOptions?
---@return switchcl.GemmChoice
function core.explain_gemm(a, b, options) end

---@return { name: string, params: table<string, integer[]> }[]
function core.gemm_families() end

---@return switchcl.Store
function core.store() end

function core.clear_cache() end

return core
